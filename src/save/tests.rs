//! That the format can grow: what is missing takes its default, and what is unknown is refused.

use super::monsters::{read_batch, write_batch};
use super::{Hasher, Sink, Writer, header, list_sections};
use crate::base::Handle;
use crate::grid::Point;
use crate::model::memory::Flight;
use crate::model::{Activity, Monster};
use crate::{Execution, Result, Simulation, World};

type Sections = Vec<(String, Vec<u8>)>;

/// A simulation that has something in nearly every section.
const KEEP: &[u8] = include_bytes!("../../tests/samples/keep-v2.snap");
/// A world with trails, user data and pending events.
const SKIRMISH: &[u8] = include_bytes!("../../tests/samples/skirmish-v1.snap");

fn join(sections: Sections) -> Vec<u8> {
    let mut writer = Writer::new(0);
    for (name, bytes) in sections {
        writer.extend(name.leak(), &bytes);
    }
    writer.into_snapshot()
}

fn open(sections: Sections) -> Result<World> {
    World::from_snapshot(&join(sections), Execution::default())
}

fn without(sample: &[u8], name: &str) -> Sections {
    let mut sections = list_sections(sample).unwrap();
    assert_eq!(
        sections.extract_if(.., |it| it.0 == name).count(),
        1,
        "{name}"
    );
    sections
}

#[test]
fn a_missing_section_takes_its_default_and_changes_the_hash_if_it_is_state() {
    let cases = [
        (SKIRMISH, "user_data", true),
        (SKIRMISH, "trails", true),
        (SKIRMISH, "sightings", true),
        (SKIRMISH, "rings", true),
        (SKIRMISH, "owed", false),
        (SKIRMISH, "events", false),
        (KEEP, "posts", true),
        (KEEP, "opaque", true),
        (KEEP, "seed", true),
    ];
    for (sample, name, is_state) in cases {
        let mut sections = without(sample, name);
        let world = open(sections.clone()).expect(name);
        sections.retain(|it| !it.0.starts_with("scenario."));
        assert!(
            list_sections(&world.to_snapshot()).unwrap() == sections,
            "{name}"
        );
        let whole = World::from_snapshot(sample, Execution::default()).unwrap();
        assert_eq!(world.hash() != whole.hash(), is_state, "{name}");
    }
}

#[test]
fn an_unknown_section_or_version_is_refused_by_name() {
    let with = |name: &str| {
        let extra = [(name.to_owned(), vec![1])];
        join([&list_sections(KEEP).unwrap()[..], &extra].concat())
    };
    let world = |bytes: &[u8]| World::from_snapshot(bytes, Execution::default()).map(drop);
    let simulation =
        |bytes: &[u8]| Simulation::from_snapshot(bytes, Execution::default()).map(drop);
    let cases = [
        (world(&with("weather")), "\"weather\""),
        (
            simulation(&with("scenario.weather")),
            "\"scenario.weather\"",
        ),
        (world(&header::seal(4, vec![0; header::SIZE])), "version 4"),
    ];
    for (result, name) in cases {
        let error = result.unwrap_err().to_string();
        assert!(
            error.contains(name) && error.contains("later release"),
            "{error}"
        );
    }
    // A world has no use for a scenario's sections, known or not.
    world(&with("scenario.weather")).unwrap();
}

#[test]
fn a_monsters_missing_columns_are_zeros_and_its_unknown_bits_are_refused() {
    let mut monster = Monster::new(Handle::new(7, 0), 1, false, Point::new(3, 4), 5);
    let flight = |distressed_since| Flight {
        until: 9,
        distressed_since,
    };
    monster.memory.activity = Activity::Flee(flight(1 << 31 | 2));
    let mut bytes = Vec::new();
    write_batch(&[monster], &mut bytes);
    let read = |mut bytes: &[u8]| {
        let mut monsters = Vec::new();
        read_batch(&mut bytes, &[monster.memory.id], &mut monsters)?;
        Ok::<_, crate::Error>(monsters[0].memory.activity)
    };
    assert_eq!(read(&bytes).unwrap(), monster.memory.activity);

    // The activity is the last part, and a flight reaches just into its second column.
    let (before, activity) = bytes.split_at(bytes.len() - 17);
    let (first, second) = activity[1..].split_at(8);
    let shorter = read(&[before, &[1], first].concat());
    assert_eq!(shorter.unwrap(), Activity::Flee(flight(2)));
    let later_field = [before, &[2], first, &[0xff; 8]].concat();
    let later_state = [before, &[1], &[0xff; 8]].concat();
    let later_columns = [before, &[9], first, second, &[0; 55], &[1]].concat();
    for bytes in [later_field, later_state, later_columns] {
        let error = read(&bytes).unwrap_err().to_string();
        assert!(error.contains("later release"), "{error}");
    }
}

#[test]
fn every_bit_of_a_section_shows_in_the_hash_and_so_does_its_length() {
    let hash = |bytes: &[u8]| {
        let mut hasher = Hasher::default();
        hasher.extend("section", bytes);
        hasher.0
    };
    let one_bit = (0..8 * 19).map(|bit| {
        let mut bytes = [0; 19];
        bytes[bit / 8] = 1 << (bit % 8);
        hash(&bytes)
    });
    let hashes = one_bit.chain((0..20).map(|length| hash(&[0; 19][..length])));
    assert_eq!(
        std::collections::HashSet::<u64>::from_iter(hashes).len(),
        8 * 19 + 20
    );
}

#[test]
fn a_difference_is_named_by_its_monster_and_field_or_by_its_section() {
    let ours = World::from_snapshot(SKIRMISH, Execution::default()).unwrap();
    let id = ours.monsters().ids()[3];
    let (mut turned, mut marked) = (ours.clone(), ours.clone());
    turned.face(id, 12.3).unwrap();
    marked.set_user_data(id, 123_456).unwrap();
    let expected = [
        (turned, format!("monster {}, facing:", id.number())),
        (marked, "{\"user_data\"}".into()),
    ];
    for (theirs, place) in expected {
        let difference = crate::world::first_difference(&ours, &theirs).unwrap();
        assert!(difference.contains(&place), "{difference}");
    }
}
