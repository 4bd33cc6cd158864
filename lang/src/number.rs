//! Number types and their operators, shared by every tree.
//!
//! Any number fits one 64-bit *word*: an integer sign- or zero-extended by its own signedness,
//! a bool as 0 or 1, a float as its bits (the low half for `f32`).

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Number {
    I8,
    I16,
    I32,
    I64,
    U8,
    U16,
    U32,
    U64,
    F32,
    F64,
}

impl Number {
    #[inline(always)]
    pub fn bits(self) -> u32 {
        match self {
            Self::I8 | Self::U8 => 8,
            Self::I16 | Self::U16 => 16,
            Self::I32 | Self::U32 | Self::F32 => 32,
            Self::I64 | Self::U64 | Self::F64 => 64,
        }
    }

    #[inline(always)]
    pub fn is_float(self) -> bool {
        matches!(self, Self::F32 | Self::F64)
    }

    /// Whether this is a signed integer.
    #[inline(always)]
    pub fn is_signed(self) -> bool {
        matches!(self, Self::I8 | Self::I16 | Self::I32 | Self::I64)
    }

    /// The word for the value that the low bits of `bits` hold.
    #[inline(always)]
    pub fn wrap(self, bits: u64) -> u64 {
        let spare = 64 - self.bits();
        if self.is_signed() {
            ((bits << spare) as i64 >> spare) as u64
        } else {
            bits << spare >> spare
        }
    }
}

/// The result has the operand's type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UnaryOp {
    /// Wraps on integers, and flips the sign of any float, zero included.
    Negate,
    /// Flips every bit of an integer.
    Complement,
    /// Floats only, as are the three that follow.
    Sqrt,
    Abs,
    Floor,
    Ceil,
    /// Integers only, as are the two that follow.
    CountOnes,
    /// The width, for zero.
    LeadingZeros,
    /// The width, for zero.
    TrailingZeros,
}

/// Both operands and the result have one type. Integers wrap; floats follow IEEE 754.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BinaryOp {
    Add,
    Subtract,
    Multiply,
    /// Truncates. `MIN / -1` is `MIN`.
    Divide,
    /// Has the dividend's sign. `MIN % -1` is 0.
    Remainder,
    And,
    Or,
    Xor,
    /// Counts are taken modulo the width, in all three shifts.
    ShiftLeft,
    /// Arithmetic for signed types.
    ShiftRight,
    /// Shifts zeroes in at the type's own width.
    ShiftRightLogical,
}

/// Only `NotEqual` holds for a NaN.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Comparison {
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
}

impl UnaryOp {
    /// What the operator does to a word. Constant folding and the interpreter both use this.
    #[inline(always)]
    pub fn apply(self, ty: Number, word: u64) -> u64 {
        let unsigned = word << (64 - ty.bits()) >> (64 - ty.bits());
        match self {
            Self::Negate if ty.is_float() => word ^ 1 << (ty.bits() - 1),
            Self::Negate => ty.wrap(word.wrapping_neg()),
            Self::Complement => ty.wrap(!word),
            Self::Sqrt => ty.narrow(ty.widen(word).sqrt()),
            Self::Abs => word & !(1 << (ty.bits() - 1)),
            Self::Floor => ty.narrow(ty.widen(word).floor()),
            Self::Ceil => ty.narrow(ty.widen(word).ceil()),
            Self::CountOnes => unsigned.count_ones().into(),
            Self::LeadingZeros => (unsigned.leading_zeros() + ty.bits() - 64).into(),
            Self::TrailingZeros => unsigned.trailing_zeros().min(ty.bits()).into(),
        }
    }
}

impl BinaryOp {
    /// As [`UnaryOp::apply`]. An integer divisor must not be zero.
    #[inline(always)]
    pub fn apply(self, ty: Number, left: u64, right: u64) -> u64 {
        if ty.is_float() {
            // An `f64` has over twice the digits of an `f32`, so rounding twice changes nothing.
            let (left, right) = (ty.widen(left), ty.widen(right));
            return ty.narrow(match self {
                Self::Add => left + right,
                Self::Subtract => left - right,
                Self::Multiply => left * right,
                Self::Divide => left / right,
                _ => left % right,
            });
        }
        let count = right as u32 & (ty.bits() - 1);
        let spare = 64 - ty.bits();
        ty.wrap(match self {
            Self::Add => left.wrapping_add(right),
            Self::Subtract => left.wrapping_sub(right),
            Self::Multiply => left.wrapping_mul(right),
            Self::Divide if ty.is_signed() => (left as i64).wrapping_div(right as i64) as u64,
            Self::Divide => left / right,
            Self::Remainder if ty.is_signed() => (left as i64).wrapping_rem(right as i64) as u64,
            Self::Remainder => left % right,
            Self::And => left & right,
            Self::Or => left | right,
            Self::Xor => left ^ right,
            Self::ShiftLeft => left << count,
            Self::ShiftRight if ty.is_signed() => (left as i64 >> count) as u64,
            Self::ShiftRight | Self::ShiftRightLogical => left << spare >> spare >> count,
        })
    }
}

impl Comparison {
    #[inline(always)]
    pub fn apply(self, ty: Number, left: u64, right: u64) -> bool {
        if ty.is_float() {
            self.holds(ty.widen(left), ty.widen(right))
        } else if ty.is_signed() {
            self.holds(left as i64, right as i64)
        } else {
            self.holds(left, right)
        }
    }

    #[inline(always)]
    fn holds<T: PartialOrd>(self, left: T, right: T) -> bool {
        match self {
            Self::Equal => left == right,
            Self::NotEqual => left != right,
            Self::Less => left < right,
            Self::LessOrEqual => left <= right,
            Self::Greater => left > right,
            Self::GreaterOrEqual => left >= right,
        }
    }
}

impl Number {
    /// Converts a word of this type as Rust's `as` does.
    #[inline]
    pub fn convert(self, word: u64, to: Self) -> u64 {
        if !self.is_float() {
            return match (to, self.is_signed()) {
                (Self::F32, true) => (word as i64 as f32).to_bits().into(),
                (Self::F32, false) => (word as f32).to_bits().into(),
                (Self::F64, true) => (word as i64 as f64).to_bits(),
                (Self::F64, false) => (word as f64).to_bits(),
                _ => to.wrap(word),
            };
        }
        let (value, spare) = (self.widen(word), 64 - to.bits());
        if to.is_float() {
            to.narrow(value)
        } else if to.is_signed() {
            (value as i64).clamp(i64::MIN >> spare, i64::MAX >> spare) as u64
        } else {
            (value as u64).min(u64::MAX >> spare)
        }
    }

    #[inline(always)]
    fn widen(self, word: u64) -> f64 {
        if self == Self::F32 { f32::from_bits(word as u32).into() } else { f64::from_bits(word) }
    }

    #[inline(always)]
    fn narrow(self, value: f64) -> u64 {
        if self == Self::F32 { (value as f32).to_bits().into() } else { value.to_bits() }
    }
}
