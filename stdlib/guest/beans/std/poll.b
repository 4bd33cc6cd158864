// The natives count readable as 1, writable as 2, hangup as 4 and error as 8.

import library.socket

pub class Interest {
    pub read: bool
    pub write: bool

    pub fn init(read: bool, write: bool) {
        self.read = read
        self.write = write
    }

    pub static fn read_only() -> Interest { return new Interest(true, false) }
    pub static fn write_only() -> Interest { return new Interest(false, true) }
    pub static fn both() -> Interest { return new Interest(true, true) }
}

pub class Event {
    pub token: int = 0
    pub readable: bool = false
    pub writable: bool = false
    pub hangup: bool = false
    pub error: bool = false
}

pub unique class Poller implements Send {
    poller: Resource

    fn init() { self.poller = native.poller_open() }

    pub static fn open() -> Result<Poller> { return socket.outcome("open a poller", new Poller()) }

    pub fn add(fd: int, token: int, interest: Interest) -> Result<bool> {
        let wanted: int = (if interest.read { 1 } else { 0 }) | (if interest.write { 2 } else { 0 })
        return socket.outcome("watch", native.poller_set(self.poller, fd, token, wanted))
    }

    pub fn modify(fd: int, token: int, interest: Interest) -> Result<bool> { return self.add(fd, token, interest) }
    pub fn remove(fd: int) -> Result<bool> { return socket.outcome("unwatch", native.poller_remove(self.poller, fd)) }
    pub fn close() -> Result<bool> { return socket.outcome("close", native.poller_close(self.poller)) }

    pub fn wait(most: int, millis: int) -> Result<List<Event>> {
        let events: List<Event> = []
        self.wait_into(most, millis, events)?
        return ok(move events)
    }

    pub fn wait_into(most: int, millis: int, events: List<Event>) -> Result<int> {
        let count: int = socket.outcome("wait", native.poller_wait(self.poller, most, millis))?
        for i: int in 0..count {
            if i == events.len() { events.push(new Event()) }
            let event: Event = events[i]
            let flags: int = native.poller_event_flags(self.poller, i)
            event.token = native.poller_event_token(self.poller, i)
            event.readable = flags & 1 != 0
            event.writable = flags & 2 != 0
            event.hangup = flags & 4 != 0
            event.error = flags & 8 != 0
        }
        return ok(count)
    }

    pub fn wake_handle() -> int { return native.poller_handle(self.poller) }
    pub fn wake() -> Result<bool> { return wake(self.wake_handle()) }
}

pub fn wake(handle: int) -> Result<bool> { return socket.outcome("wake", native.poller_wake(handle)) }
