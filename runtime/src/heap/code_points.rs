//! Converts between the byte offsets and the code point indices of a string.
//!
//! A code point starts at the first byte, and at each later one that is no UTF-8 continuation, so
//! any bytes can be divided. A long non-ASCII string builds a [`CodePointIndex`] on first use, and
//! a short one is scanned. Either way a conversion takes constant time.

use super::Str;

/// One bit of a `u64` stands for each byte of a block.
const BLOCK_BYTES: usize = u64::BITS as usize;
/// The index records the block of every code point whose index is a multiple of this.
const SAMPLE_INTERVAL: usize = 64;

const LOW_BITS: u64 = 0x0101_0101_0101_0101;
const HIGH_BITS: u64 = 0x8080_8080_8080_8080;

impl Str<'_> {
    #[inline]
    pub fn count_code_points(self) -> usize {
        self.count_code_points_before(self.len())
    }

    /// The number of code points that start before `offset`, which is clamped to the length.
    #[inline]
    pub fn count_code_points_before(self, offset: usize) -> usize {
        let offset = offset.min(self.len());
        if self.is_ascii() {
            return offset;
        }
        match self.get_code_point_index() {
            Some(index) => index.count_before(offset),
            None => scan_blocks(&self[..offset], 0, 0).last().map_or(0, Block::end_index),
        }
    }

    /// The offset of code point `index`, or the length if `index` is the number of code points.
    #[inline]
    pub fn find_code_point_offset(self, index: usize) -> Option<usize> {
        if self.is_ascii() {
            return (index <= self.len()).then_some(index);
        }
        let found = match self.get_code_point_index() {
            Some(table) => table.find_offset(index),
            None => scan_for_offset(&self, index),
        };
        found.or_else(|| (index == self.count_code_points()).then_some(self.len()))
    }
}

/// A rank and select structure over the bytes that start a code point. It takes at most a quarter
/// of the size of its string, before spare capacity.
#[derive(Default)]
pub(super) struct CodePointIndex {
    blocks: Vec<Block>,
    /// The block number of each sampled code point.
    samples: Vec<u32>,
    byte_count: usize,
}

impl CodePointIndex {
    pub fn new(bytes: &[u8]) -> Self {
        let mut index = Self::default();
        index.extend(bytes);
        index
    }

    /// Indexes the new suffix of `bytes`, which start with the bytes that are indexed already.
    pub fn extend(&mut self, bytes: &[u8]) {
        let first_block = self.byte_count / BLOCK_BYTES;
        self.blocks.truncate(first_block);
        let first_index = self.count_all();
        self.blocks.extend(scan_blocks(bytes, first_block, first_index));
        for (number, block) in self.blocks.iter().enumerate().skip(first_block) {
            self.samples.resize(
                self.samples.len().max(block.end_index().div_ceil(SAMPLE_INTERVAL)),
                number as u32,
            );
        }
        self.byte_count = bytes.len();
    }

    #[inline]
    fn count_all(&self) -> usize {
        self.blocks.last().copied().map_or(0, Block::end_index)
    }

    #[inline]
    fn count_before(&self, offset: usize) -> usize {
        let Some(block) = self.blocks.get(offset / BLOCK_BYTES) else { return self.count_all() };
        let earlier_starts = block.starts & ((1 << (offset % BLOCK_BYTES)) - 1);
        (block.first_index + earlier_starts.count_ones()) as usize
    }

    #[inline]
    fn find_offset(&self, index: usize) -> Option<usize> {
        let sample = index / SAMPLE_INTERVAL;
        let first = *self.samples.get(sample)? as usize;
        let end = self.samples.get(sample + 1).map_or(self.blocks.len(), |&last| last as usize + 1);
        // Valid UTF-8 leaves at most five candidates. A run of continuation bytes can leave more.
        let later_blocks = &self.blocks[first + 1..end];
        let number = first + later_blocks.partition_point(|it| it.first_index as usize <= index);
        Some(number * BLOCK_BYTES + self.blocks[number].find_offset(index)?)
    }
}

#[derive(Clone, Copy)]
#[repr(Rust, packed(4))]
struct Block {
    /// Bit `n` is set if byte `n` of the block starts a code point.
    starts: u64,
    /// The number of code points that start in earlier blocks.
    first_index: u32,
}

impl Block {
    #[inline]
    fn end_index(self) -> usize {
        (self.first_index + self.starts.count_ones()) as usize
    }

    /// The offset in this block of code point `index`, which does not start in an earlier block.
    #[inline]
    fn find_offset(self, index: usize) -> Option<usize> {
        select_bit(self.starts, index - self.first_index as usize)
    }
}

/// The blocks of `bytes` from number `first_block`, before which `first_index` code points start.
#[inline]
fn scan_blocks(
    bytes: &[u8],
    first_block: usize,
    mut first_index: usize,
) -> impl Iterator<Item = Block> {
    bytes.chunks(BLOCK_BYTES).enumerate().skip(first_block).map(move |(number, chunk)| {
        let starts = find_starts(chunk) | u64::from(number == 0);
        let block = Block { starts, first_index: first_index as u32 };
        first_index = block.end_index();
        block
    })
}

#[inline]
fn scan_for_offset(bytes: &[u8], index: usize) -> Option<usize> {
    let mut blocks = scan_blocks(bytes, 0, 0).enumerate();
    blocks.find_map(|(number, block)| Some(number * BLOCK_BYTES + block.find_offset(index)?))
}

/// A mask of the bytes of one block that are no UTF-8 continuation.
#[inline]
fn find_starts(chunk: &[u8]) -> u64 {
    /// Multiplying by this gathers the low bit of each byte into the top byte.
    const GATHER: u64 = 0x0102_0408_1020_4080;
    let (words, rest) = chunk.as_chunks();
    let last = rest.iter().rfold(0, |mask, byte| mask << 1 | u64::from(byte & 0xc0 != 0x80));
    words.iter().rfold(last, |mask, &word| {
        let word = u64::from_le_bytes(word);
        mask << 8 | ((!word >> 7 | word >> 6) & LOW_BITS).wrapping_mul(GATHER) >> 56
    })
}

/// The position of the set bit of `bits` that has `rank` set bits below it.
#[inline]
fn select_bit(bits: u64, rank: usize) -> Option<usize> {
    let pairs = bits - (bits >> 1 & 0x5555_5555_5555_5555);
    let nibbles = (pairs & 0x3333_3333_3333_3333) + (pairs >> 2 & 0x3333_3333_3333_3333);
    // Byte `n` counts the set bits in bytes `0..=n`.
    let sums = ((nibbles + (nibbles >> 4)) & 0x0f0f_0f0f_0f0f_0f0f).wrapping_mul(LOW_BITS);
    let rank = rank as u64;
    if rank >= sums >> 56 {
        return None;
    }
    let exceeds_rank = !(((rank * LOW_BITS) | HIGH_BITS) - sums) & HIGH_BITS;
    let shift = exceeds_rank.trailing_zeros() & !7;
    let rank_in_byte = rank - (sums << 8 >> shift & 0xff);
    let remaining = (0..rank_in_byte).fold(bits >> shift, |bits, _| bits & (bits - 1));
    Some((shift + remaining.trailing_zeros()) as usize)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn assert_matches_linear_scan(index: &CodePointIndex, bytes: &[u8]) {
        let starts: Vec<_> =
            (0..bytes.len()).filter(|&at| at == 0 || bytes[at] & 0xc0 != 0x80).collect();
        for code_point in 0..starts.len() + 2 * SAMPLE_INTERVAL {
            let expected = starts.get(code_point).copied();
            assert_eq!(index.find_offset(code_point), expected);
            assert_eq!(scan_for_offset(bytes, code_point), expected);
        }
        for offset in 0..=bytes.len() {
            assert_eq!(index.count_before(offset), starts.partition_point(|&at| at < offset));
        }
    }

    #[test]
    fn an_index_matches_a_linear_scan_after_each_append() {
        let malformed = b"\x80\x80a\xc3\xa9\xe2\x82\xac\xff\xf0\x9f\x98\x80z\xe2";
        let emoji = "😀".repeat(70);
        let bytes = [&malformed[..], &[b'a'; 130], &[0x80; 300], emoji.as_bytes()].concat();
        for step in [1, 7, 64, 200] {
            let mut index = CodePointIndex::default();
            for length in (0..bytes.len()).step_by(step) {
                index.extend(&bytes[..length]);
                assert_matches_linear_scan(&index, &bytes[..length]);
            }
        }
    }
}
