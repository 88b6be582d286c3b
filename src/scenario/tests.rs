use super::Scenario;
use super::area::Area;
use super::scatter::deal;
use super::script::Path;
use crate::base::Random;
use crate::grid::{Point, TILE, TilePos, Walls};
use crate::{Guess, Kind, Personality};

fn refusal(text: &str) -> String {
    Scenario::parse("s.toml", text).unwrap_err().to_string()
}

fn kind(scenario: &Scenario, name: &str) -> Kind {
    let mut kinds = scenario.outline.config.kinds.iter();
    kinds.find(|kind| kind.name == name).unwrap().clone()
}

const SQUAD: &str = "
map.rows = ['............', '.#########..', '............']
kind.skeleton.roams = false
monster = [
    { kind = 'skeleton', at = [0.5, 0.5] },
    { kind = 'skeleton', at = [1.5, 0.5] },
    { kind = 'imp', at = [2.5, 0.5] },
]
player = [{ path = [[0, 5.5, 2.5]] }]
";

#[test]
fn commands_are_given_at_their_ticks_to_those_that_they_name_through_a_snapshot() {
    use crate::{Order, Simulation, Vec2};
    let commands = "command = [
        { tick = 9, order = 'release', monsters = [0] },
        { tick = 0, order = 'hold' },
        { tick = 3, order = 'move', kind = 'skeleton', to = [11.5, 1.5] },
        { tick = 3, order = 'attack-move', monsters = [1], to = [11.5, 1.5] },
        { tick = 5, order = 'attack', target = { monster = 2 } },
        { tick = 7, order = 'attack', kind = 'imp', target = { player = 0 } },
    ]";
    let scenario = Scenario::parse("s.toml", &format!("{SQUAD}{commands}")).unwrap();
    let mut simulation = Simulation::new(&scenario, Default::default()).unwrap();
    assert!(simulation.workload().contains_key("command"));
    let mut ids = simulation.world().monsters().ids().to_vec();
    ids.sort();
    let (player, _) = simulation.world().players().next().unwrap();
    let (hold, to) = (Some(Order::Hold), Vec2::new(11.5, 1.5));
    let [on_imp, on_player] = [ids[2].into(), player.into()].map(|it| Some(Order::Attack(it)));
    for (tick, expected) in [
        (0, [hold; 3]),
        (2, [hold; 3]),
        (
            3,
            [Some(Order::Move(to)), Some(Order::AttackMove(to)), hold],
        ),
        (5, [on_imp, on_imp, hold]),
        (9, [None, on_imp, on_player]),
    ] {
        simulation =
            Simulation::from_snapshot(&simulation.to_snapshot(), Default::default()).unwrap();
        (simulation.world().tick()..tick).for_each(|_| simulation.step().unwrap());
        let command = |&id| simulation.world().monster(id).unwrap().command;
        assert_eq!(Vec::from_iter(ids.iter().map(command)), expected, "{tick}");
    }
}

#[test]
fn a_bad_command_is_refused_with_its_line_before_the_first_tick() {
    for (keys, cause) in [
        ("order = 'mvoe'", "did you mean `move`"),
        ("order = 'move'", "needs a key such as `to = "),
        ("order = 'move'\nto = [3.5, 1.5]", "is in a wall"),
        ("order = 'move'\nto = [30, 1]", "outside the map"),
        ("order = 'hold'\nto = [0.5, 0.5]", "no use for it"),
        ("order = 'hold'\nmonsters = [3]", "there is no monster 3"),
        ("order = 'hold'\nmonsters = [0]\nkind = 'imp'", "not both"),
        ("order = 'attack'\ntarget = {}", "must be { player = 0 }"),
        (
            "order = 'attack'\ntarget.player = 1",
            "there is no player 1",
        ),
    ] {
        let scenario = Scenario::parse("s.toml", &format!("{SQUAD}[[command]]\ntick = 9\n{keys}"));
        let simulation = scenario.and_then(|it| super::Simulation::new(&it, Default::default()));
        let error = simulation.unwrap_err().to_string();
        assert!(error.contains(cause) && error.contains("line 1"), "{error}");
    }
}

#[test]
fn a_command_to_a_place_that_stops_the_group_by_then_gathers_it_nearby() {
    for (to, rest) in [
        (
            [7.5, 0.5],
            "door = [{ tick = 4, at = [7, 0], closed = true }]",
        ),
        (
            [7.5, 1.5],
            "door = [{ tick = 900, at = [7, 1], closed = false }]",
        ),
        ([7.5, 1.5], "kind.archer.crosses = 'wall'"),
    ] {
        for order in ["move", "attack-move"] {
            let text = format!(
                "{SQUAD}{rest}\n[[command]]\ntick = 9\norder = '{order}'\nmonsters = [1]\nto = {to:?}"
            );
            let scenario = Scenario::parse("s.toml", &text).unwrap();
            let scenario = scenario.with([("kind.skeleton.sight", "0")]).unwrap();
            let mut simulation = super::Simulation::new(&scenario, Default::default()).unwrap();
            (0..600).for_each(|_| simulation.step().unwrap());
            let near = Vec::from_iter(simulation.world().monsters_in_circle(to, 1.5));
            assert!(near.iter().any(|it| it.id.number() == 1), "{order}, {rest}");
        }
    }
}

#[test]
fn one_past_a_limit_is_refused_before_the_level_is_read() {
    let monster = "[[monster]]\nkind = 'imp'\nat = [1.5, 1.5]";
    let player = "[[player]]\npath = [[0, 1.5, 1.5]]";
    for (crowd, placed, cause) in [
        (
            "monsters = 8_000_000",
            monster,
            "`crowd.monsters` to at most 7999999",
        ),
        (
            "players = 1_000_000",
            player,
            "`crowd.players` to at most 999999",
        ),
        (
            "monsters = 2_000_000\nmonsters_per_player = 1",
            "",
            "makes 2000000 players",
        ),
        ("monsters = 7_999_999", monster, "absent.txt"),
    ] {
        let text = format!("[map]\nfile = 'absent.txt'\n[crowd]\n{crowd}\n{placed}");
        let scenario = Scenario::parse("s.toml", &text).unwrap();
        let error = super::Simulation::new(&scenario, Default::default()).unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
    }
}

#[test]
fn an_error_names_the_line_and_quotes_the_key_and_value_as_written() {
    let cases = [
        (
            "\nsede = 4",
            "s.toml: line 2: sede = 4: unknown key `sede`; did you mean `seed`?",
        ),
        (
            "[crwod]\nmonsters = 1",
            "line 1: [crwod]: unknown key `crwod`; did you mean `crowd`?",
        ),
        (
            "[kind.imp]\nsihgt = 1",
            "kind.imp.sihgt = 1: unknown key `sihgt`; did you mean `sight`?",
        ),
        (
            "[kind.imp]\nsight = 1_0e3",
            "line 2: kind.imp.sight = 1_0e3: must be a number from 0 to 64",
        ),
        (
            "[kind.imp]\nfov = nan",
            "kind.imp.fov = nan: must be a number from 0 to 360",
        ),
        (
            "[kind.imp]\nfov = '90'",
            "kind.imp.fov = '90': must be a number",
        ),
        ("[kind.imp]\nguess = 'neerest'", "did you mean `nearest`?"),
        (
            "[kind.skelton]\nfov = 1",
            "[kind.skelton]: unknown kind `skelton`; did you mean `skeleton`?",
        ),
        ("[kind.a]\nlike = 'b'\n[kind.b]\nlike = 'a'", "in a circle"),
        (
            "[kind.archer]\nreach = 1",
            "[kind.archer]: keep_distance = 5: must be at most reach",
        ),
        (
            "[kind.imp]\nfears = ['skeleton']",
            "unknown faction `skeleton`; did you mean `skeletons`?",
        ),
        ("ticks = -1", "ticks = -1: must be a whole number from 0 to"),
        ("ticks = 1.5", "ticks = 1.5: must be a whole number"),
        (
            "[crowd]\nmonsters = 1e12",
            "crowd.monsters = 1e12: must be a whole number from 0 to 8000000",
        ),
        (
            "[crowd]\nmix = { imp = 0 }",
            "at least one kind needs a share",
        ),
        ("[crowd]\nmix = { ipm = 1 }", "did you mean `imp`?"),
        (
            "[trail]\nlife = inf",
            "trail.life = inf: must be a number from 0 to 60",
        ),
        ("[map]\nrows = '.'\nfile = 'a'", "also has `rows`"),
        ("[map]\nwalls = 'Solid'", "the map has none"),
        ("[monster]\nkind = 'imp'", "write [[monster]]"),
        (
            "[[monster]]\nkind = 'imp'",
            "line 1: [[monster]]: needs a key such as `at = ",
        ),
        (
            "[[monster]]\nkind = 'imp'\nat = [nan, 1]",
            "monster[0].at = [nan, 1]: ",
        ),
        ("[[player]]\npath = []", "needs at least one"),
        (
            "[[player]]\npath = [[5, 1, 1], [2, 1, 1]]",
            "path[1] = [2, 1, 1]: its tick must be later",
        ),
        (
            "[[noise]]\ntick = 1\nat = [1, 1]\nloudness = -2",
            "noise[0].loudness = -2: must be",
        ),
        (
            "seed = 1\nseed = 2",
            "line 2: `seed = 2` is not valid TOML: duplicate key",
        ),
        (
            "monster = [\n{ kind = 'imp', at = [1, 1] },\n{ kind = 'imp', at = [1, true] }]",
            "line 3: monster[1].at[1] = true: must be a number",
        ),
        ("[map]\nfile = “a.txt”", "use straight quotes"),
    ];
    for (text, expected) in cases {
        let message = refusal(text);
        assert!(message.contains(expected), "{text:?} gave: {message}");
    }
}

#[test]
fn too_many_kinds_are_refused() {
    let text: String = (0..62)
        .map(|n| format!("[kind.k{n}]\nlike = 'imp'\n"))
        .collect();
    assert!(refusal(&text).contains("too many kinds"));
}

#[test]
fn a_kind_starts_from_its_model_as_the_file_leaves_it() {
    let text = "[kind.a]\nlike = 'z'\nfov = 10\n[kind.z]\nlike = 'skeleton'\nsmell = 12\n\
                [kind.skeleton]\nroams = false\n[kind.mouse]\npersonality = 'shy'";
    let scenario = Scenario::parse("s.toml", text).unwrap();
    let a = kind(&scenario, "a");
    assert_eq!((a.fov, a.smell, a.roams), (10.0, 12.0, false));
    assert_eq!(kind(&scenario, "mouse"), Kind::imp().named("mouse"));
    assert_eq!(kind(&scenario, "archer"), Kind::archer());
}

#[test]
fn settings_need_no_quotes_and_are_checked_together() {
    let file = Scenario::parse("s.toml", "[[monster]]\nkind = 'imp'\nat = [1, 1]").unwrap();
    let settings = [
        ("kind.hound.keep_distance", "9"),
        ("kind.hound.reach", "9.5"),
        ("kind.hound.like", "imp"),
        ("kind.hound.guess", "extrapolate"),
        ("kind.hound.hunts", "[players, imps]"),
        ("monster[0].facing", "90"),
        ("ticks", "2k"),
    ];
    let changed = file.with(settings).unwrap();
    let hound = kind(&changed, "hound");
    assert_eq!(
        (hound.personality, hound.guess),
        (Personality::Shy, Guess::Extrapolate)
    );
    assert_eq!(hound.hunts.unwrap(), ["players", "imps"]);
    assert_eq!(
        (changed.outline.scene.monsters[0].facing, changed.ticks()),
        (90.0, 2_000)
    );
    for (key, expected) in [
        ("monster.1.facing", "a list of 1"),
        ("a..b", "not a key"),
        ("crwod.x", "`crowd`"),
    ] {
        let message = file.with([(key, "1")]).unwrap_err().to_string();
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn counts_are_exact_or_refused() {
    let good = [
        ("10k", 10_000),
        ("1M", 1_000_000),
        ("1_000", 1_000),
        ("2.5k", 2_500),
        ("0", 0),
    ];
    for (text, count) in good {
        assert_eq!(Scenario::parse_count(text), Some(count));
    }
    for text in [
        "",
        "k",
        "1.000",
        "1,000",
        "-1",
        "1.2345k",
        "1kk",
        "nan",
        "99999999999999999999",
    ] {
        assert_eq!(Scenario::parse_count(text), None, "{text}");
    }
}

#[test]
fn a_path_is_straight_between_its_keys_and_still_outside_them() {
    let at = |x: i32| Point::new(x * TILE, -x * TILE);
    let path = Path::new(vec![(10, at(0)), (20, at(10)), (21, at(100))]).unwrap();
    let found = [0, 10, 13, 20, 21, 999].map(|tick| path.at(tick));
    assert_eq!(found, [0, 0, 3, 10, 100, 100].map(at));
}

#[test]
fn kinds_are_dealt_in_their_exact_shares() {
    let mut counts = [0; 4];
    deal(&[0.0, 0.75, 0.05, 0.2])
        .take(100)
        .for_each(|kind| counts[kind] += 1);
    assert_eq!(counts, [0, 75, 5, 20]);
}

#[test]
fn floor_tiles_are_equally_likely_even_where_floor_is_rare() {
    let floor = [TilePos::new(0, 0), TilePos::new(1, 0), TilePos::new(99, 99)];
    let walls = Walls::from_fn(100, 100, |tile| !floor.contains(&tile)).unwrap();
    let mut random = Random::keyed([1]);
    let picks: Vec<TilePos> = (0..3_000)
        .map(|_| Area::default().floor_tile(&walls, &mut random).unwrap())
        .collect();
    for tile in floor {
        let count = picks.iter().filter(|pick| **pick == tile).count();
        assert!((900..1_100).contains(&count), "{tile}: {count}");
    }
}
