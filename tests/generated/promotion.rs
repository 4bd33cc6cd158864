//! Promotes one program at every count, and so at each of its loops and waits.

const SOURCE: &str = r#"
    struct Point { x : i32; y : f64; }
    class Cell { value : i32 = 0; }

    async fn run(turns : i32) {
        let (a, b, c, d) = (-1 as i8, -1 as i16, -1, -1 as i64);
        let (e, f, g, h) = (0 as u8, 0 as u16, 0 as u32, 0 as u64);
        let (single, double, flag, text) = (0.25 as f32, -0.5, false, "");
        let point = Point { x: 0, y: 0.5 };
        let maybe : i32 | null = null;
        let cell = new Cell();
        let array = [0];
        let add = (n : i32) => n + turns;
        for (turn of 0..turns) {
            for (step of 0..3) {
                a -= 20; b -= 20; c -= 20; d -= 20;
                e -= 1; f -= 1; g -= 1; h -= 1;
                if (turn + step == 2) { await Async::sleep(0); }
                single += 0.5; double *= 2.0; flag = !flag; text += step;
            }
            point = Point { x: point.x + 1, y: point.y + 1.0 };
            await Async::sleep(0);
            maybe = (maybe ?? 10) + 1;
            array = [array[0] + 1, turn];
            cell.value = add(cell.value);
        }
        println("${a} ${b} ${c} ${d} ${e} ${f} ${g} ${h} ${single} ${double} ${flag} ${text}");
        println("${point.x} ${point.y} ${maybe ?? 0} ${array[0]} ${cell.value}");
    }

    fn main() { await run(3); }"#;

const EXPECTED: &str = "75 -181 -181 -181 247 65527 4294967287 18446744073709551607 4.75 -256 \
    true 012012012\n3 3.5 13 3 9\n";

/// More than the program's turns and resumes together.
const MAX_COUNT: u32 = 24;

#[test]
fn locals_of_every_type_survive_at_every_count() {
    for count in 0..=MAX_COUNT {
        let output = crate::run(SOURCE, &format!("--jit-after={count}"));
        assert!(
            output.status.success() && output.stdout == EXPECTED.as_bytes(),
            "{count}: {output:?}"
        );
    }
}
