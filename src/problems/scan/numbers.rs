//! Converts the integers of one block, from the bytes before their stops.

use fearless_simd::prelude::*;
use fearless_simd::{i16x16, i16x32, i32x8, mask8x64, u8x64, u16x32, u64x8};

use super::{BEHIND, BLOCK, Window};

/// Adds the integer before each of `stops`. `digits` marks those of the block before and of this
/// one. `None` if an integer is too large.
#[inline(always)]
pub(super) fn convert<S: Simd>(
    simd: S,
    window: &Window,
    stops: u64,
    digits: [u64; 2],
    cells: &mut Vec<i32>,
) -> Option<()> {
    let digits = u128::from(digits[1]) << 64 | u128::from(digits[0]);
    let back = |run: u128, bytes: u32| (run << bytes >> 64) as u64;
    // Both conversions add whole vectors, and what is too many is then dropped.
    let count = cells.len() + stops.count_ones() as usize;
    let twos = digits & digits << 1;
    if stops & back(twos, 2) == 0 {
        short(simd, window, stops, cells);
    } else {
        let fours = twos & twos << 2;
        let nine_digits = stops & back(fours & fours << 4, 2);
        (nine_digits & back(twos, 10) == 0).then_some(())?;
        long(simd, window, stops, nine_digits != 0, cells)?;
    }
    cells.truncate(count);
    Some(())
}

/// Integers of one or two digits. Each byte works out the one that would stop at it.
#[inline(always)]
fn short<S: Simd>(simd: S, window: &Window, stops: u64, cells: &mut Vec<i32>) {
    let ones = u8x64::from_slice(simd, &window[BEHIND - 1..][..BLOCK]) - b'0';
    let tens = u8x64::from_slice(simd, &window[BEHIND - 2..][..BLOCK]) - b'0';
    let tens: u16x32<S> = tens.simd_lt(10).select(tens, u8x64::splat(simd, 0)).bitcast();
    let values = ones + (tens * 10).bitcast::<u8x64<S>>();
    // Each takes two bytes or more, so they fit the first half.
    let (values, _) = values.compress(mask8x64::from_bitmask(simd, stops)).split();
    let (first, second) = values.widen();
    for half in [first, second] {
        let (low, high) = half.widen();
        cells.extend_from_slice(low.combine(high).cast_signed().as_slice());
    }
}

/// Integers of up to ten digits, eight at a time.
#[inline(always)]
fn long<S: Simd>(
    simd: S,
    window: &Window,
    mut stops: u64,
    over_eight_digits: bool,
    cells: &mut Vec<i32>,
) -> Option<()> {
    while stops != 0 {
        let mut places = [0; 8];
        for place in &mut places {
            (*place, stops) =
                (BEHIND + stops.trailing_zeros() as usize, stops & stops.wrapping_sub(1));
        }
        let (mut values, others) = last_digits(words(simd, window, places, 8));
        if over_eight_digits {
            let before =
                others.simd_eq(0).select(words(simd, window, places, 16), u64x8::splat(simd, 0));
            // The places after the last stop hold anything.
            let real = i32x8::from_fn(simd, |lane| -i32::from(places[lane] < BEHIND + BLOCK));
            let high = last_digits(before).0 & real;
            high.simd_le(20).all_true().then_some(())?;
            values += high * 100_000_000;
        }
        cells.extend_from_slice(values.as_slice());
    }
    Some(())
}

/// The eight bytes from `back` before each place.
#[inline(always)]
fn words<S: Simd>(simd: S, window: &Window, places: [usize; 8], back: usize) -> u64x8<S> {
    u64x8::from_fn(
        simd,
        #[inline(always)]
        |lane| {
            window[places[lane] - back..].first_chunk().map_or(0, |&word| u64::from_le_bytes(word))
        },
    )
}

/// The value of the digits that each word ends in, and its bytes that are no digits.
#[inline(always)]
fn last_digits<S: Simd>(words: u64x8<S>) -> (i32x8<S>, u64x8<S>) {
    let simd = words.simd;
    // With the last digit lowest, subtracting 1 marks all that lies below the first other byte.
    let digits = words.swap_bytes().bitcast::<u8x64<S>>() - b'0';
    let others: u64x8<S> = digits.simd_gt(9).to_vector().bitcast();
    let pairs: u16x32<S> = (digits.bitcast::<u64x8<S>>() & (others - 1) & !others).bitcast();
    let pairs = (pairs - (pairs >> 8) * (256 - 10)).cast_signed();
    let (low, high) =
        pairs.pairwise_dot_product(i16x32::from_fn(simd, |lane| [1, 100][lane % 2])).split();
    let fours: i16x16<S> = low.saturating_narrow(high);
    (fours.pairwise_dot_product(i16x16::from_fn(simd, |lane| [1, 10_000][lane % 2])), others)
}
