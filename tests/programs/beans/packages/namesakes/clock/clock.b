package clock

pub class Clock {
    gear: int = 1
    fn tick() -> int { return self.gear }
    pub fn run() -> int { return self.tick() }
}

pub class FastClock extends Clock {
    override fn tick() -> int { return self.gear * 2 }
}
