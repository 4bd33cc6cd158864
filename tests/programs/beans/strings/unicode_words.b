import std.io

fn main() {
    io.println("Straße STRASSE ẞ ÉCOLE ΟΔΟΣ οδος ﬁ Iı ÀB".fold_case())
    io.println("Plain ASCII".fold_case())
    io.println("\t one\r\ntwo  é ".split_whitespace())
    io.println("{"".split_whitespace().len()} {" \n".split_whitespace().len()} {"a".split_whitespace()}")
}
// out: strasse strasse ss école οδοσ οδοσ fi iı àb
// out: plain ascii
// out: [one, two, é]
// out: 0 0 [a]
