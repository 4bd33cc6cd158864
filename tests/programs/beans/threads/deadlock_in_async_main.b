// exit: 3
// err: async deadlock: every task is waiting and none is parked on readiness
// err: main is waiting for a channel
async fn main() {
    let silence: Channel<int> = new Channel(1)
    silence.receive()
}
