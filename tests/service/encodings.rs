//! The worker reads protobuf by hand. However a case is encoded, it must mean to the worker what
//! it means to the generated code.

use bytes::Buf;
use gridjudge::wire::pb;
use prost::Message;

use crate::support::arbitrary::{ball, frame, samples, small};
use crate::support::calls::{evaluate, field, raw_batch, varint};
use crate::support::case::{Answer, Case, text_output};
use crate::support::oracle;
use crate::support::rng::Rng;
use crate::support::worker::Worker;

#[derive(Clone, Copy, PartialEq)]
enum WireType {
    Varint,
    SixtyFourBit,
    LengthDelimited,
    StartGroup,
    EndGroup,
    ThirtyTwoBit,
}

fn decode_varint(bytes: &mut &[u8]) -> Result<u64, prost::DecodeError> {
    prost::decode_length_delimiter(bytes).map(|value| value as u64)
}

/// What a length-delimited field holds.
#[derive(Clone, Copy)]
enum Content {
    Message,
    Varints,
    Words,
    Text,
}

/// By the field numbers from `TestCase` down.
fn content(path: &[u32]) -> Content {
    match path {
        [2..=4 | 6] | [2, 1] => Content::Message,
        [3, 6] => Content::Words,
        [2..=4, ..] => Content::Varints,
        _ => Content::Text,
    }
}

/// Writes the same message in the unusual ways that protobuf allows.
struct Scrambler(Rng);

impl Scrambler {
    /// A varint that is sometimes longer than it need be.
    fn varint(&mut self, value: u64) -> Vec<u8> {
        let mut bytes = varint(value);
        while bytes.len() < 10 && self.0.chance(10) {
            *bytes.last_mut().unwrap() |= 0x80;
            bytes.push(0);
        }
        bytes
    }

    fn field(&mut self, tag: u32, wire_type: WireType, value: &[u8]) -> Vec<u8> {
        let mut field = self.varint(u64::from(tag << 3 | wire_type as u32));
        if wire_type == WireType::LengthDelimited {
            field.extend(self.varint(value.len() as u64));
        }
        [field, value.into()].concat()
    }

    fn unknown(&mut self) -> Vec<u8> {
        let tag = self.0.pick(&[15, 16, 3_000, (1 << 29) - 1]);
        match self.0.between(0, 4) {
            0 => self.field(tag, WireType::Varint, &[0xff, 0x01]),
            1 => self.field(tag, WireType::SixtyFourBit, &[0x0a; 8]),
            2 => self.field(tag, WireType::ThirtyTwoBit, &[0x12; 4]),
            3 => self.field(tag, WireType::LengthDelimited, &[0x08, 0x63]),
            _ => [
                self.field(tag, WireType::StartGroup, &[0x08, 0x63]),
                self.field(tag, WireType::EndGroup, &[]),
            ]
            .concat(),
        }
    }

    /// `parts` as one or more occurrences of a field. Lone values may go unpacked.
    fn split(&mut self, tag: u32, parts: &[Vec<u8>], unpacked: Option<WireType>) -> Vec<Vec<u8>> {
        let (mut rest, mut occurrences) = (parts, Vec::new());
        while !rest.is_empty() || occurrences.is_empty() {
            let most = self.0.pick(&[0, 1, 1, 3, usize::MAX]);
            let some = rest.split_off(..most.min(rest.len())).unwrap();
            let wire_type =
                unpacked.filter(|_| some.len() == 1).unwrap_or(WireType::LengthDelimited);
            occurrences.push(self.field(tag, wire_type, &some.concat()));
        }
        occurrences
    }

    /// The fields of a message, in any order that keeps the occurrences of each in theirs.
    fn message(&mut self, mut bytes: &[u8], path: &[u32]) -> Vec<Vec<u8>> {
        let mut fields = vec![(0..self.0.between(0, 2)).map(|_| self.unknown()).collect()];
        while bytes.has_remaining() {
            let key = decode_varint(&mut bytes).unwrap() as u32;
            let (tag, wire_type) = (key >> 3, WireType::Varint);
            let number = decode_varint(&mut bytes).unwrap();
            fields.push(if key & 7 == wire_type as u32 {
                // The last value counts, and of that the low 32 bits.
                let high = u64::from(self.0.chance(20)) << 40;
                let values = [99, number | high].map(|value| self.varint(value));
                values.iter().map(|value| self.field(tag, wire_type, value)).collect()
            } else {
                self.delimited(
                    bytes.split_off(..number as usize).unwrap(),
                    &[path, &[tag]].concat(),
                )
            });
        }
        let mut order: Vec<usize> =
            fields.iter().enumerate().flat_map(|(index, field)| vec![index; field.len()]).collect();
        self.0.shuffle(&mut order);
        order.into_iter().map(|index| fields[index].remove(0)).collect()
    }

    fn delimited(&mut self, mut value: &[u8], path: &[u32]) -> Vec<Vec<u8>> {
        let (parts, unpacked) = match content(path) {
            Content::Text => (vec![value.into()], None),
            Content::Message => (self.message(value, path), None),
            Content::Words => {
                (value.chunks(4).map(Vec::from).collect(), Some(WireType::ThirtyTwoBit))
            }
            Content::Varints => {
                let values = std::iter::from_fn(|| decode_varint(&mut value).ok());
                (values.map(|value| self.varint(value)).collect(), Some(WireType::Varint))
            }
        };
        self.split(path[path.len() - 1], &parts, unpacked)
    }
}

#[tokio::test]
async fn unpacked_split_reordered_overlong_and_unknown_fields_change_nothing() {
    let cases = [
        samples(small(), 2_000),
        samples(ball(1_000_000_000, 100..=300), 50),
        samples(frame(120..=200, 0..=50), 50),
    ]
    .concat();
    let mut scrambler = Scrambler(Rng::new([1; 4]));
    let (mut usual, mut request) = (Vec::new(), Vec::new());
    for (index, case) in cases.iter().enumerate() {
        let typed =
            pb::TestCase { id: index.to_string(), output: text_output("1"), ..case.typed() };
        // Of a oneof, the last member counts.
        let replaced =
            if matches!(case, Case::Ball { .. }) { case.json() } else { Case::counting(3).typed() };
        let mut encoded = if index % 3 == 0 { replaced.encode_to_vec() } else { Vec::new() };
        encoded.extend(scrambler.message(&typed.encode_to_vec(), &[]).concat());
        assert_eq!(pb::TestCase::decode(&*encoded).as_ref(), Ok(&typed));
        request.extend([scrambler.unknown(), field(1, &encoded)].concat());
        usual.push(typed);
    }

    let worker = Worker::start("");
    let results = raw_batch(&worker, vec![request]).await.results;
    assert_eq!(results, evaluate(&worker.stub().await, usual).await);
    for (case, result) in cases.iter().zip(&results) {
        assert_eq!(Answer::of(result), oracle::answer(case));
    }
}
