//! `render`, judged by what its pictures show. `.ci/play` tests the window.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::BufReader;

use crate::cli::{Desk, items, place};

type Colour = [u8; 3];

const ROCK: Colour = [0x0e, 0x10, 0x15];
const FLOOR: Colour = [0x23, 0x28, 0x33];
const WATER: Colour = [0x12, 0x3f, 0x6b];
const COVER: Colour = [0x2c, 0x44, 0x20];
const WHITE: Colour = [0xff; 3];
const STATES: [(&str, Colour); 9] = [
    ("patrol", [0xb8, 0xc0, 0xb4]),
    ("idle", [0x74, 0x8a, 0x92]),
    ("chase", [0xd9, 0x3e, 0x13]),
    ("track", [0xfc, 0x8e, 0x22]),
    ("search", [0xf8, 0xe2, 0x6d]),
    ("confused", [0xcc, 0x6d, 0xcc]),
    ("watch", [0x87, 0xe0, 0xfa]),
    ("flee", [0x3d, 0x74, 0xff]),
    ("investigate", [0x1a, 0xa4, 0x60]),
];
/// Pixels a tile, wherever a test looks up a place.
const SCALE: f64 = 40.0;
const BARE: &str = "--hide waypoints,crumbs,tracks,events";
const STORY: &str = include_str!("../../examples/keep.toml");
/// A hall with a pillar at (6, 2), and a guard who faces it.
const HALL: &str = "[map]\nrows = '''
##############
#............#
#.....#......#
#............#
#............#
##############
'''
waypoints = [[11.5, 3.5]]
[kind.skeleton]
roams = false
[[monster]]
kind = 'skeleton'
at = [2.5, 2.5]
facing = 0
";

#[derive(Clone, PartialEq)]
struct Picture {
    width: usize,
    pixels: Vec<Colour>,
}

impl Picture {
    fn at(&self, place: impl Into<[f64; 2]>) -> Colour {
        let [x, y] = place.into().map(|tiles| (tiles * SCALE) as usize);
        self.pixels[y * self.width + x]
    }

    /// Whether anything but floor is within two pixels of a place.
    fn is_marked(&self, [x, y]: [f64; 2]) -> bool {
        let offsets =
            (0..25).map(|n| [n % 5 - 2, n / 5 - 2].map(|pixels| f64::from(pixels) / SCALE));
        offsets
            .map(|[dx, dy]| self.at([x + dx, y + dy]))
            .any(|colour| colour != FLOOR)
    }

    fn count(&self, is_wanted: impl Fn(Colour) -> bool) -> usize {
        self.pixels
            .iter()
            .filter(|colour| is_wanted(**colour))
            .count()
    }
}

fn colour_of(state: &str) -> Colour {
    STATES.iter().find(|(name, _)| *name == state).unwrap().1
}

fn png(desk: &Desk, arguments: &str) -> Picture {
    desk.ok(&format!("render {arguments} --out picture.png"));
    let file = BufReader::new(File::open(desk.path().join("picture.png")).unwrap());
    let mut reader = png::Decoder::new(file).read_info().unwrap();
    let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
    Picture {
        width: reader.next_frame(&mut bytes).unwrap().width as usize,
        pixels: bytes.as_chunks().0.to_vec(),
    }
}

/// Each frame as a viewer shows it, and its delay in hundredths of a second.
fn gif(desk: &Desk, arguments: &str) -> Vec<(Picture, u16)> {
    desk.ok(&format!("render {arguments} --out film.gif"));
    let mut options = gif::DecodeOptions::new();
    options.set_color_output(gif::ColorOutput::RGBA);
    let decoder = options
        .read_info(File::open(desk.path().join("film.gif")).unwrap())
        .unwrap();
    let (width, height) = (decoder.width().into(), usize::from(decoder.height()));
    let mut shown = Picture {
        width,
        pixels: vec![[0; 3]; width * height],
    };
    let show = |frame: gif::Frame| {
        for (pixel, &[colour @ .., alpha]) in
            shown.pixels.iter_mut().zip(frame.buffer.as_chunks::<4>().0)
        {
            *pixel = if alpha == 0 { *pixel } else { colour };
        }
        (shown.clone(), frame.delay)
    };
    decoder.into_iter().map(Result::unwrap).map(show).collect()
}

/// The hall with more in it, with no overlay and with only this one.
fn hall(more: &str, ticks: u32, overlay: &str) -> [Picture; 2] {
    let desk = Desk::with([("hall.toml", &format!("{HALL}{more}"))]);
    let usual = ["waypoints", "crumbs", "tracks", "events"];
    let others = usual
        .into_iter()
        .filter(|name| *name != overlay)
        .collect::<Vec<_>>()
        .join(",");
    [BARE.into(), format!("--show {overlay} --hide {others}")].map(|options| {
        png(
            &desk,
            &format!("hall.toml --scale {SCALE} --ticks {ticks} {options}"),
        )
    })
}

#[track_caller]
fn assert_adds([without, with]: &[Picture; 2], marked: [f64; 2], clear: [f64; 2]) {
    assert!(!without.is_marked(marked), "it shows unasked");
    assert!(with.is_marked(marked), "nothing at {marked:?}");
    assert!(!with.is_marked(clear), "something at {clear:?}");
}

#[test]
fn every_tile_is_drawn_as_the_map_says() {
    let (desk, world) = (Desk::with([]), "demo --monsters 0 --players 0");
    let picture = png(&desk, &format!("{world} {BARE} --scale 8 --no-legend"));
    for (y, row) in desk.ok(&format!("map {world}")).lines().enumerate() {
        assert_eq!(picture.width, row.len() * 8);
        for (x, tile) in row.chars().enumerate() {
            let colour = picture.pixels[(y * 8 + 4) * picture.width + x * 8 + 4];
            assert_eq!(
                colour,
                if tile == '#' { ROCK } else { FLOOR },
                "at {x}, {y}"
            );
        }
    }
}

#[test]
fn the_readme_story_has_every_scene_and_each_body_is_where_the_trace_says() {
    let desk = Desk::with([("keep.toml", STORY)]);
    let (trace, mut states) = (desk.trace("keep.toml"), BTreeSet::new());
    for (tick, line) in trace.iter().enumerate() {
        for monster in items(&line["monsters"]) {
            let state = monster["state"].as_str().unwrap();
            if states.insert(state) {
                let picture = png(
                    &desk,
                    &format!("keep.toml {BARE} --scale {SCALE} --ticks {tick}"),
                );
                assert_eq!(picture.at(place(monster)), colour_of(state), "{state}");
                assert_eq!(picture.at(place(&line["players"][0])), WHITE, "tick {tick}");
            }
        }
    }
    assert_eq!(states, STATES[..8].iter().map(|(name, _)| *name).collect());
    for wanted in ["spotted", "lost", "guess", "fire"] {
        let mut events = trace.iter().flat_map(|line| items(&line["events"]));
        assert!(events.any(|event| event["type"] == wanted), "no {wanted}");
    }
}

#[test]
fn a_window_is_a_part_of_the_whole_and_the_legend_is_beside_it() {
    let desk = Desk::with([("hall.toml", HALL)]);
    let part = png(
        &desk,
        &format!("hall.toml --window 2,1,5,3 --scale {SCALE} --no-legend"),
    );
    assert_eq!((part.width, part.pixels.len()), (200, 200 * 120));
    assert_eq!(
        [part.at([0.5, 1.5]), part.at([4.5, 1.5])],
        [colour_of("idle"), ROCK]
    );
    let with_legend = png(&desk, "hall.toml --window 8,1,4,4");
    for (name, colour) in &STATES[..8] {
        assert!(
            with_legend.pixels.contains(colour),
            "no {name} in the legend"
        );
    }
}

#[test]
fn a_cone_is_cut_by_walls_and_by_the_field_of_view() {
    let pictures = hall("", 0, "cones");
    assert_adds(&pictures, [8.5, 4.5], [8.5, 2.5]);
    assert_adds(&pictures, [5.5, 2.5], [2.5, 4.5]);
}

/// The hall, with this for its pillar.
fn hall_with(pillar: char, arguments: &str) -> Picture {
    let hall = HALL.replace(".#.", &format!(".{pillar}."));
    let arguments = format!("hall.toml --ticks 0 {BARE} {arguments}");
    png(&Desk::with([("hall.toml", &hall)]), &arguments)
}

#[test]
fn water_and_cover_are_drawn_at_any_scale_and_listed_where_the_map_has_them() {
    for (pillar, shown, absent) in [('~', WATER, COVER), ('%', COVER, WATER)] {
        let near = hall_with(pillar, &format!("--scale {SCALE}"));
        assert_eq!([6.5, 7.1].map(|x| near.at([x, 2.5])), [shown, FLOOR]);
        assert_ne!(near.at([6.27, 2.27]), shown, "it has no pattern");
        let far = hall_with(pillar, "--scale 2 --no-legend");
        assert_eq!(far.count(|colour| colour == shown), 4);
        let legend = hall_with(pillar, "--window 8,1,4,4").pixels;
        assert!(legend.contains(&shown) && !legend.contains(&absent));
    }
}

#[test]
fn a_cone_is_cut_by_cover_and_a_feeler_by_water() {
    let is_marked = |pillar, overlay: &str, place| {
        hall_with(pillar, &format!("--scale {SCALE} {overlay}")).is_marked(place)
    };
    let cone = |pillar| is_marked(pillar, "--show cones", [8.5, 2.5]);
    assert_eq!(['~', '%'].map(cone), [true, false]);
    let hidden = "--show cones --set monster[0].at=[6.5,2.5]";
    assert!(!is_marked('%', hidden, [8.5, 2.5]));
    let feelers = "--show feelers --set monster[0].at=[5.5,2.5] --set kind.skeleton.feeler=2";
    let feeler = |pillar| is_marked(pillar, feelers, [7.3, 2.5]);
    assert_eq!(['~', '%'].map(feeler), [false, true]);
}

#[test]
fn waypoints_edges_feelers_and_labels_show_on_request() {
    assert_adds(&hall("", 0, "waypoints"), [11.68, 3.5], [9.5, 3.5]);
    assert_adds(&hall("", 0, "edges"), [6.5, 3.5], [1.5, 4.5]);
    assert_adds(&hall("", 0, "feelers"), [1.9, 2.5], [1.5, 2.5]);
    assert_adds(&hall("", 0, "labels"), [2.5, 1.85], [2.5, 3.1]);
}

#[test]
fn a_walker_has_its_route_ahead_and_its_track_behind() {
    let walker = "[kind.walker]\nlike = 'skeleton'\nroams = true\n\
                  [[monster]]\nkind = 'walker'\nat = [7.5, 3.5]\n";
    assert_adds(&hall(walker, 60, "routes"), [10.5, 3.5], [7.9, 3.5]);
    assert_adds(&hall(walker, 60, "tracks"), [7.9, 3.5], [10.5, 3.5]);
}

#[test]
fn the_last_detected_point_stays_where_a_player_vanished() {
    let player = "[[player]]\npath = [[2, 5.5, 3.5], [3, 40, 40]]\n";
    assert_adds(&hall(player, 10, "detected"), [5.5, 3.5], [8.5, 3.5]);
}

#[test]
fn crumbs_fade_with_age_and_monsters_leave_them_too() {
    let [_, picture] = hall(
        "[[player]]\npath = [[0, 7.5, 2.5], [80, 12.5, 2.5]]\n",
        80,
        "crumbs",
    );
    let light = |x: f64| picture.at([x, 2.5])[0];
    assert!(FLOOR[0] < light(8.0) && light(8.0) < light(10.0) && light(10.0) < light(11.5));
    let snail = "[kind.snail]\nlike = 'skeleton'\nroams = true\nleaves_trail = true\n\
                 [[monster]]\nkind = 'snail'\nat = [7.5, 3.5]\n";
    assert_adds(&hall(snail, 60, "crumbs"), [8.0, 3.5], [10.5, 3.5]);
}

#[test]
fn an_arrow_flies_and_a_shared_alert_joins_two_monsters() {
    let player = "[[player]]\npath = [[0, 12.5, 4.5]]\n";
    let archer = format!("{player}[[monster]]\nkind = 'archer'\nat = [6.5, 4.5]\nfacing = 0\n");
    assert_adds(&hall(&archer, 6, "events"), [9.5, 4.5], [11.5, 4.5]);
    let criers = format!(
        "{player}[kind.crier]\nlike = 'skeleton'\nshares_alert = 5\nrun_speed = 0\nturn_rate = 0\n\
         [[monster]]\nkind = 'crier'\nat = [9.5, 4.5]\nfacing = 0\n\
         [[monster]]\nkind = 'crier'\nat = [9.5, 1.5]\nfacing = 180\n"
    );
    assert_adds(&hall(&criers, 50, "events"), [9.5, 3.0], [11.0, 3.0]);
}

#[test]
fn a_noise_ripples_and_its_hearer_investigates() {
    let noise = "[kind.ear]\nlike = 'skeleton'\nhearing = 9\n[[monster]]\nkind = 'ear'\nat = [8.5, 1.5]\n\
                 [[noise]]\ntick = 5\nat = [9.5, 3.5]\nloudness = 5\n";
    let pictures = hall(noise, 5, "events");
    assert_adds(&pictures, [10.0, 3.5], [11.0, 3.5]);
    assert_eq!(pictures[1].at([8.5, 1.5]), colour_of("investigate"));
}

#[test]
fn rivals_are_coloured_by_faction_and_kinds_differ_in_shape() {
    let rivals = "[kind.orc]\nlike = 'skeleton'\nfaction = 'orcs'\nhunts = ['skeletons']\n\
                  [[monster]]\nkind = 'orc'\nat = [9.5, 2.5]\n\
                  [[monster]]\nkind = 'archer'\nat = [4.5, 4.5]\nfacing = 0\n";
    let [picture, _] = hall(rivals, 0, "events");
    assert_eq!(picture.at([2.5, 2.5]), picture.at([4.5, 4.5]));
    assert_ne!(picture.at([2.5, 2.5]), picture.at([9.5, 2.5]));
    // The archer's square reaches into a corner that the skeleton's disc leaves.
    assert_eq!(picture.at([4.26, 4.26]), picture.at([4.5, 4.5]));
    assert_ne!(picture.at([2.26, 2.26]), picture.at([2.5, 2.5]));
}

#[test]
fn a_crowd_too_small_to_draw_is_a_map_of_its_density() {
    let desk = Desk::with([]);
    let yellow_share = |floor: u32| {
        let crowd = format!("--monsters 20k --players 0 --set crowd.floor_per_monster={floor}");
        let picture = png(
            &desk,
            &format!("horde {crowd} --warmup 0 --ticks 0 --scale 1 --no-legend"),
        );
        assert!(!picture.pixels.contains(&colour_of("patrol")));
        let yellow = picture.count(|[red, green, blue]| red > 150 && green > 200 && blue < 150);
        yellow as f64 / picture.count(|colour| colour != ROCK) as f64
    };
    assert!(yellow_share(1) > 0.7);
    assert!(yellow_share(8) < 0.01);
}

#[test]
fn a_film_keeps_time_and_shows_fire_when_the_trace_has_it() {
    let desk = Desk::with([("keep.toml", STORY)]);
    let breathes =
        |line: &serde_json::Value| items(&line["events"]).iter().any(|e| e["type"] == "fire");
    let tick = desk.trace("keep.toml").iter().position(breathes).unwrap();
    for fps in [15, 20, 30] {
        let frames = gif(
            &desk,
            &format!(
                "keep.toml --warmup {} --ticks 60 --fps {fps} --no-legend",
                tick - 40
            ),
        );
        assert_eq!(frames.len(), fps + 1);
        assert_eq!(
            frames[..fps].iter().map(|(_, delay)| delay).sum::<u16>(),
            100
        );
        let flame = |frame: usize| {
            frames[frame]
                .0
                .count(|[red, green, blue]| red > 200 && green < 150 && blue < 60)
        };
        assert!(flame(fps / 2) == 0 && flame(fps) > 100, "at {fps}");
    }
}

#[test]
fn a_film_keeps_its_subject_in_view() {
    let desk = Desk::with([("keep.toml", STORY)]);
    let view = format!("keep.toml {BARE} --no-legend --size 160x120 --warmup 200 --ticks 300");
    let is_skeleton = |colour| STATES[..6].iter().any(|(_, state)| *state == colour);
    let on_player = gif(&desk, &view);
    assert!(
        on_player
            .iter()
            .all(|(frame, _)| frame.count(|colour| colour == WHITE) > 20)
    );
    assert!(
        on_player
            .iter()
            .any(|(frame, _)| frame.count(is_skeleton) < 40)
    );
    let on_skeleton = gif(&desk, &format!("{view} --follow monster:0"));
    assert!(
        on_skeleton
            .iter()
            .all(|(frame, _)| frame.count(is_skeleton) > 40)
    );
}

#[test]
fn a_view_that_is_left_open_finds_the_monsters() {
    let rows = vec![".".repeat(90); 40].join("\n");
    let guard = |n: u8| {
        format!(
            "[[monster]]\nkind = 'skeleton'\nat = [{}.5, {}.5]\n",
            70 + n % 4,
            30 + n / 4
        )
    };
    let guards: String = (0..12).map(guard).collect();
    let field = format!(
        "[map]\nrows = '''\n{rows}\n'''\n[kind.skeleton]\nroams = false\nsight = 0\n{guards}[[player]]\npath = [[0, 5, 5]]\n"
    );
    let two_players = format!("{field}[[player]]\npath = [[0, 68, 31]]\n");
    let desk = Desk::with([("one.toml", &*field), ("two.toml", &*two_players)]);
    let view = format!("{BARE} --no-legend --size 300x200 --scale 20 --warmup 0 --ticks 6");
    let guards_in = |picture: &Picture| picture.count(|colour| colour == STATES[1].1) / 60;
    assert!(guards_in(&png(&desk, &format!("one.toml {view}"))) >= 12);
    for (file, has_player) in [("one.toml", false), ("two.toml", true)] {
        for (frame, _) in gif(&desk, &format!("{file} {view}")) {
            assert!(guards_in(&frame) >= 12, "{file}");
            assert_eq!(frame.count(|colour| colour == WHITE) > 20, has_player);
        }
    }
    let note = desk
        .run(&format!(
            "render one.toml {view} --window 0,0,15,10 --out a.png"
        ))
        .stderr;
    assert!(note.contains("no monster is in view; --window 64,"));
}

#[test]
fn a_picture_is_the_same_on_either_engine() {
    let desk = Desk::with([]);
    let war =
        "war --monsters 200 --warmup 0 --ticks 40 --size 500x500 --show routes,cones,detected";
    assert!(png(&desk, war) == png(&desk, &format!("{war} --engine reference --threads 1")));
}

#[test]
fn bad_options_are_refused_and_leave_the_old_file() {
    let desk = Desk::with([("old.png", "old")]);
    desk.refuses("render --out a.jpg", ".png or .gif");
    desk.refuses("render --out nowhere/a.png", "there is no folder");
    for (options, expected) in [
        ("--window 1,2,3", "four numbers"),
        ("--window 0,0,nan,5", "four numbers"),
        ("--window 900,0,9,9", "shows nothing of the map"),
        ("--follow monster:99", "no monster 99"),
        ("--follow player --players 0", "no player 0"),
        ("--show conez", "cones"),
        ("--size 0x5", "such as 800x600"),
        ("--size 99999x5", "past the limit"),
        ("--scale 256", "choose a --window"),
        ("--fps 7", "15, 20 or 30"),
    ] {
        desk.refuses(&format!("render --out old.png {options}"), expected);
    }
    assert_eq!(desk.read("old.png"), "old");
}

#[test]
#[cfg(target_os = "linux")]
fn with_no_display_play_points_to_render() {
    let output = Desk::with([])
        .command("play")
        .env_remove("DISPLAY")
        .output()
        .unwrap();
    let message = String::from_utf8_lossy(&output.stderr);
    assert_eq!(output.status.code(), Some(2));
    assert!(
        message.contains("no display") && message.contains("hordekeep render"),
        "{message}"
    );
}
