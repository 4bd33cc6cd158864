pub fn args() -> List<string> {
    let args: List<string> = []
    for i: int in 1..native.argument_count() as int { args.push(native.argument(i)) }
    return move args
}

pub fn env(name: string) -> Option<string> {
    let value: string = native.variable(name)
    return if native.failed() { none } else { some(value) }
}

pub fn exit(status: int) { native.exit(status) }
