// Each class reaches the threads only through a weak reference: a `weak` field, an inherited one of
// interface type, and a `Weak<T>`. The heap audit fails if the escape analysis misses one.
// out: 0 0
import std.io
import std.thread

interface Named { fn check_name() -> bool }

fn make_name() -> string { return "x".repeat(20) }

class Config { name: string = make_name() }
class Settings { name: string = make_name() }

class Plugin implements Named {
    name: string = make_name()

    pub fn check_name() -> bool {
        self.name = make_name()
        return self.name == make_name()
    }
}

class Host { weak plugin: Option<Named> = none }

class Registry extends Host {
    static current: Registry = new Registry()
    static settings: Option<Weak<Settings>> = none
    weak config: Option<Config> = none
}

fn count_wrong_reads() -> int {
    let config: Config = Registry.current.config.expect("alive")
    let plugin: Named = Registry.current.plugin.expect("alive")
    let settings: Settings = Registry.settings.expect("set").upgrade().expect("alive").get()
    var wrong_count: int = 0
    for i: int in 0..10000 {
        config.name = make_name()
        settings.name = make_name()
        if config.name != make_name() || settings.name != make_name() || !plugin.check_name() { wrong_count += 1 }
    }
    return wrong_count
}

fn main() {
    let config: Config = new Config()
    let plugin: Named = new Plugin()
    let settings: Shared<Settings> = new Shared<Settings>(new Settings())
    Registry.current.config = some(config)
    Registry.current.plugin = some(plugin)
    Registry.settings = some(settings.downgrade())
    let worker: Thread<int> = thread.spawn(fn() -> int { return count_wrong_reads() })
    io.println("{count_wrong_reads()} {worker.join()}")
}
