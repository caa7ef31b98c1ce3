//! What is known of a type at compile time: how many values it has, and how many bits those take.

use super::range::{Interval, Range, Ranging};

/// The most values that one word tells apart. A type with no more is *narrow*, and any other is *wide*.
const WORD_VALUES: u128 = 1 << 64;

/// A type, under the range that applies to it.
#[derive(Clone, Copy, Debug)]
pub struct Shape {
    /// The number of values. It saturates, which only a wide type does.
    pub(super) count: u128,
    pub(super) bits: usize,
    pub(super) kind: Kind,
    /// What is wrong with the range. The derive reports it, as only that can point at the field.
    pub flaw: Option<&'static str>,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Kind {
    /// `show` prints a value that was cast to `u128`.
    Integer {
        interval: Interval,
        show: fn(u128) -> String,
    },
    Array {
        element: &'static Shape,
        len: usize,
    },
    /// The fields of each variant. A struct or a tuple has one variant.
    Variants {
        name: &'static str,
        variants: &'static [Fields],
    },
}

/// Each field with the text that it adds to a path, such as `.x`.
type Fields = &'static [(&'static str, Shape)];

/// Where a variant lies in its enum.
#[derive(Clone, Copy, Debug)]
pub struct Variant {
    /// In a narrow enum it has the numbers `first + 0` to `first + span`.
    pub(super) first: u64,
    pub(super) span: u64,
    /// In a wide enum, `tag_bits` hold the `tag`. Below them are `payload_bits`, of which it uses the lowest `bits`.
    pub(super) tag: u64,
    pub(super) tag_bits: usize,
    pub(super) payload_bits: usize,
    pub(super) bits: usize,
}

/// The bits that tell `count` values apart.
const fn bits_for(count: u128) -> usize {
    (u128::BITS - count.saturating_sub(1).leading_zeros()) as usize
}

/// The number of values of some fields together, and the sum of their bits.
const fn product(mut fields: Fields) -> (u128, usize) {
    let (mut count, mut bits) = (1_u128, 0);
    while let [(_, field), rest @ ..] = fields {
        (count, bits, fields) = (count.saturating_mul(field.count), bits + field.bits, rest);
    }
    (count, bits)
}

impl Shape {
    const fn new(count: u128, bits_if_wide: usize, kind: Kind, flaw: Option<&'static str>) -> Self {
        Self { count, bits: if count <= WORD_VALUES { bits_for(count) } else { bits_if_wide }, kind, flaw }
    }

    /// An integer type with the values `min..=max`.
    pub(super) const fn integer(
        min: i128,
        max: u128,
        range: Option<Range>,
        show: fn(u128) -> String,
    ) -> Self {
        let (interval, flaw) = match Interval::new(min, max, range) {
            Ok(interval) => (interval, None),
            Err(flaw) => (Interval { least: 0, span: 0 }, Some(flaw)),
        };
        let bits = (u128::BITS - interval.span.leading_zeros()) as usize;
        Self::new(interval.span.saturating_add(1), bits, Kind::Integer { interval, show }, flaw)
    }

    /// A type whose values are all those of so many bits.
    pub(super) const fn of_bits(bits: usize) -> Self {
        Self::integer(0, if bits == 0 { 0 } else { u128::MAX >> (128 - bits) }, None, |value| {
            value.to_string()
        })
    }

    pub(super) const fn array(element: &'static Self, len: usize) -> Self {
        let count = element.count.saturating_pow(len as u32);
        let group = element.group_len();
        let bits = len / group * element.group_bits(group) + element.group_bits(len % group);
        Self::new(count, bits, Kind::Array { element, len }, element.flaw)
    }

    /// An enum, or with one variant a struct.
    pub const fn variants(name: &'static str, variants: &'static [Fields]) -> Self {
        let (mut count, mut payload_bits, mut flaw, mut left) = (0_u128, 0, None, variants);
        while let [fields, rest @ ..] = left {
            let (values, bits) = product(fields);
            count = count.saturating_add(values);
            if bits > payload_bits {
                payload_bits = bits;
            }
            let mut fields = *fields;
            while let (None, [(_, field), rest @ ..]) = (flaw, fields) {
                (flaw, fields) = (field.flaw, rest);
            }
            left = rest;
        }
        let bits = bits_for(variants.len() as u128) + payload_bits;
        Self::new(count, bits, Kind::Variants { name, variants }, flaw)
    }

    /// For a type that no range applies to.
    pub const fn unranged<R: Ranging>(mut self) -> Self {
        if R::RANGE.is_some() {
            self.flaw = Some(
                "a range applies only to integers and characters, alone or in an array, tuple or option; \
                 remove it, as this type knows its own values",
            );
        }
        self
    }

    /// Where the variant at `index` lies.
    pub const fn variant(&self, index: usize) -> Variant {
        let Kind::Variants { variants, .. } = self.kind else { panic!("only an enum has variants") };
        let (count, bits) = product(variants[index]);
        let tag_bits = bits_for(variants.len() as u128);
        // Counting the earlier variants for each of hundreds would take the compiler seconds.
        let is_plain = self.count == variants.len() as u128;
        Variant {
            first: if is_plain {
                index as u64
            } else {
                Self::variants("", variants.split_at(index).0).count as u64
            },
            span: (count - 1) as u64,
            tag: index as u64,
            tag_bits,
            payload_bits: self.bits - tag_bits,
            bits,
        }
    }

    pub(super) const fn interval(&self) -> Interval {
        let Kind::Integer { interval, .. } = self.kind else { panic!("only an integer has an interval") };
        interval
    }

    pub(super) const fn is_narrow(&self) -> bool {
        self.count <= WORD_VALUES
    }

    /// How many elements of this shape make a group in a wide array: as many as one word holds, and at least one.
    pub(super) const fn group_len(&self) -> usize {
        if self.count > 1 && self.is_narrow() { WORD_VALUES.ilog(self.count) as usize } else { 1 }
    }

    /// The bits of a group of `len` such elements.
    pub(super) const fn group_bits(&self, len: usize) -> usize {
        if self.is_narrow() { bits_for(self.count.pow(len as u32)) } else { len * self.bits }
    }

    /// The words of the narrowest key.
    pub const fn words(&self) -> usize {
        if self.is_narrow() { 1 } else { self.bits.div_ceil(64) }
    }

    pub(super) const fn key_bound(&self) -> Option<u64> {
        if self.count < WORD_VALUES { Some(self.count as u64) } else { None }
    }
}
