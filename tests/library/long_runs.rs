//! Waits that end early leave nothing behind, however many there are.

use crate::program::Program;

/// `items` declares a `round`, which is called a million times.
fn stays_flat(items: &str) {
    let program = Program::new(&format!(
        r#"
        use std::concurrent::BoundedChannel;
        use std::io::{{BufferedReader, FileInputStream}};
        {items}

        fn residentPages() : i32 ! Exception {{
            let sizes = new BufferedReader(new FileInputStream("/proc/self/statm")).readLine();
            return sizes.split(" ")[1].toI32();
        }}

        fn main() ! Exception {{
            let channel = new BoundedChannel<i32>(1);
            for (i of 0..10_000) {{ round(channel); }}
            let before = residentPages();
            for (i of 0..1_000_000) {{ round(channel); }}
            let grown = residentPages() - before;
            // The compiler may start meanwhile. Sixteen bytes a round would be more than this.
            println(grown < 3000 ? "flat" : "${{grown}} pages more");
        }}"#
    ));
    program.on_one_carrier_and_several().prints(&[], "flat\n");
}

#[test]
fn a_million_timeouts_of_an_hour_that_end_at_once() {
    let items = "async fn brief() { await Async::sleep(0); }
        fn round(channel : BoundedChannel<i32>) ! Exception { brief().timeout(3600000); }";
    stays_flat(items);
}

#[test]
fn a_million_receivers_that_time_out() {
    let items = "fn round(channel : BoundedChannel<i32>) ! Exception {
        try { channel.receiveAsync().timeout(0); } catch e : TimeoutException {}
    }";
    stays_flat(items);
}
