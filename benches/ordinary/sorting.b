// Sorts records by two fields, with a comparator. Usage: sorting.b PLAYERS
import std.io
import std.os

struct Player {
    id: int
    score: int
}

fn main() {
    let count: int = os.args()[0].to_int().expect("PLAYERS")
    let players: List<Player> = []
    var seed: int = 1
    for id: int in 0..count {
        seed = (seed * 1103515245 + 12345) & 0x7fffffff
        players.push(Player { id: id, score: (seed >> 8) % 100000 })
    }
    players.sort_by(fn(a: Player, b: Player) -> bool {
        if a.score != b.score { return a.score > b.score }
        return a.id < b.id
    })
    var checksum: int = 0
    for player: Player in players {
        checksum = (checksum * 31 + player.id) & 0xfffff
    }
    io.println(checksum)
}
