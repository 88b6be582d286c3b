//! Plain text, Moving AI maps and `.scen` files, and what holds for any file.

use hordekeep::internals::scen_from_bytes;
use hordekeep::{ErrorKind, Level, limits};

use super::{
    as_saved, assert_noted, assert_reads, assert_reads_with, assert_refused, load, markers,
};

const ROOM: &str = "####/#..#/#.##";

#[test]
fn a_map_reads_the_same_however_it_is_saved() {
    let moving_ai = "type octile\nheight 3\nwidth 4\nmap\n@OTW\n@.G@\n@S@@\n";
    let reordered = "Width  4 \n\nHEIGHT\t3\nmap\n@@@@ \n@  @\n@.@@\n";
    let spaces = "####\n# \u{a0}#\n# ##\n";
    for text in ["####\n#..#  \n#.##\n", spaces, moving_ai, reordered] {
        for bytes in as_saved(text) {
            assert!(assert_reads(bytes, "", ROOM).warnings().is_empty());
        }
    }
    assert_refused(load(b"####\n#\xa0\xa0#", ""), "line 2 is not UTF-8");
    assert_eq!(
        Level::from_text("\u{feff}#.\r\n.#\r\n")
            .unwrap()
            .floor_tiles(),
        2
    );
}

#[test]
fn spaces_at_the_edge_are_floor_where_they_make_a_rectangle() {
    assert_reads("   \n # \n   \n", "", ".../.#./...");
    assert!(
        assert_reads("# #\n#  \n", "", "#.#/#..")
            .warnings()
            .is_empty()
    );
    assert_reads("    \n#.# \n#.# \n", "", "#.#/#.#");
}

#[test]
fn short_rows_end_in_wall_with_a_warning() {
    let level = assert_reads("\n....\n..\n...\n", "", "..../..##/...#");
    assert!(level.warnings()[0].starts_with("line 3 has 2 tiles"));
}

#[test]
fn a_choice_that_the_format_lacks_is_refused() {
    assert_refused(load("#.", "Rock"), "it names single characters");
    assert_refused(load("1,0", "Rock"), "it names numbers");
}

#[test]
fn titles_indents_and_spacing_are_no_part_of_a_map() {
    let room = "####\n#..#\n#.##\n";
    for text in [
        format!("# B2\n{room}"),
        format!("### Old crypt ###\n=====\n\n{room}\n# = wall\nP: the player\n"),
        format!("```\n{room}```"),
        format!("// More rooms...\n{room}"),
        format!("4 3\n{room}"),
        "3 4\n1 1 1 1\n1 0 0 1\n1 0 1 1".into(),
        "#### \n#  # \n# ## ".into(),
        "████\n█··█\n█·██".into(),
        "[[1, 1, 1, 1], [1, 0, 0, 1], [1, 0, 1, 1]]".into(),
        format!(
            "{:#}",
            serde_json::json!([[1, 1, 1, 1], [1, 0, 0, 1], [1, 0, 1, 1]])
        ),
        "  ####\n  #..#\n  #.##".into(),
        "\t####\n\t#  #\n\t# ##".into(),
        " # # # #\n # . . # \n # . # #".into(),
        "# # # #\n#     #\n#   # #".into(),
        "#,#,#,#\n#,,,#\n#,,#,#".into(),
        "Crypt,,,,\n,,,,\n,1,1,1,1\n,1,0,0,1\n,1,0,1,1".into(),
        "A,B,C,D\n1,1,1,1\n1,0,0,1\n1,0,1,1".into(),
        "[\n [1, 1, 1, 1],\n [1, 0, 0, 1],\n [1, 0, 1, 1]\n]".into(),
    ] {
        for bytes in as_saved(&text) {
            assert!(assert_reads(bytes, "", ROOM).markers().is_empty(), "{text}");
        }
    }
}

#[test]
fn a_row_that_looks_like_words_is_kept_or_refused() {
    for (text, rows) in [
        ("##Pzs~\n#....#\n######", "##...~/#....#/######"),
        (
            "Level one\n######\n#....#\n##Pzs~\n##zsP%",
            "######/#....#/##...~/##...%",
        ),
        ("Crypt\n#####\n#...#", "#####/#...#"),
        ("Crypt\n\n#...#\n#####", "#...#/#####"),
    ] {
        for bytes in as_saved(text) {
            assert_reads(bytes, "", rows);
        }
    }
    for text in ["ABC\n...\n...", "### ##\n#    #\n# Pgo ", "Map#2\n##.##"] {
        assert_refused(load(text, ""), "could be words or a row");
    }
}

#[test]
fn a_legend_that_the_reading_would_contradict_is_refused() {
    let room = "####\n#.1#\n#.W#\n";
    for (legend, advice) in [
        ("Legend: W = wall", r#"say --walls "W""#),
        ("P: player, W: Water", r#"say --water "W""#),
        ("- 'W' -> cover\r\n", r#"say --cover "W""#),
        ("Key: 1 – Walls", r#"say --walls "1""#),
    ] {
        assert_refused(load(format!("{room}{legend}"), ""), advice);
    }
    assert_refused(load("Key: 0 = wall\n000\n010", ""), r#"say --walls "0""#);
    assert_reads(format!("{room}Legend: W = wall"), "W", ROOM);
    for words in [
        "Key: X = wall, NW - wall",
        "Level 1 - Water",
        "W = Wallmaster",
        "- Player: W\n- Water: ~",
    ] {
        assert_reads(format!("{words}\n{room}"), "", "####/#..#/#..#");
    }
}

#[test]
fn an_accent_from_windows_1252_does_no_harm_in_a_title() {
    assert_reads(b"Ch\xe2teau\r\n####\r\n#..#\r\n#.##", "", ROOM);
}

#[test]
fn an_at_sign_among_hashes_is_a_marker() {
    assert_eq!(
        assert_reads("####\n#@.#\n#.##", "", ROOM).markers().len(),
        1
    );
    assert_refused(load("@@@\n@.@", ""), "'@' is not a tile");
}

#[test]
fn a_table_holds_tile_numbers() {
    assert_reads("0,7,-1,-2147483641", "", "##.#");
    assert_reads("395 0\n  0 0", "", "#./..");
    assert_reads("11,12,13,40", "12-13", ".##.");
    assert_reads_with("rock,lake,.,.", ["rock", "lake", ""], "#~..");
}

#[test]
fn a_bad_map_is_refused_with_the_place_and_the_cause() {
    let too_wide = ".".repeat(limits::MAP_SIDE as usize + 1);
    for (text, cause) in [
        (" \n\n", "the map is empty"),
        ("##\n##", "no floor"),
        ("\n###\n#$#", "line 3, column 2: '$' is not a tile"),
        ("XXXX\nX..X\nXXXX", "say --walls X"),
        ("hello world", "looks like words"),
        ("111\n102\n111", "'2' is not a tile: in a map with no '#'"),
        ("1,1,1\n1,23,1", "among 1, 23: say --walls 1"),
        ("#DIV/0!,12,12\n12,-1,12", "line 1, column 1"),
        ("-1,0,100", "say --walls 100"),
        ("1;0;1\n1;;1", "line 2, column 2 is empty"),
        ("1,,0\n1,,0", "line 1, column 2 is empty"),
        ("#.#\n\n#.#", "line 2 is empty"),
        ("###\n#\t#", "column 2: '\\t'"),
        ("GIF89a\0\0\0", "unknown format"),
        (&too_wide, "16385 x 1"),
        (&too_wide.replace('.', ".\n"), "more rows than the limit"),
        ("height 2\nwidth 2\nmap\n..\n", "ends after 1 rows"),
        (
            "height 1\nwidth 2\nmap\n..\n..",
            "line 5: the header says height 1",
        ),
        (
            "height 1\nwidth 2\nmap\n...",
            "line 4: the header says width 2",
        ),
        ("height 1\nwidth 2\nmap\n.", "this row has 1 tiles"),
        ("height 1\nmap\n.", "\"width N\""),
        (
            "height -1\nwidth 2\nmap\n",
            "line 1: \"height -1\" needs a whole number",
        ),
        ("height 1\nheight 2\n", "contradicts"),
        (
            "height 4000000000\nwidth 4000000000\nmap\n",
            "from 1 to 16384",
        ),
    ] {
        assert_refused(load(text, ""), cause);
    }
    assert_refused(Level::from_fn(0, 5, |_, _| false), "0 x 5");
}

#[test]
fn only_a_file_within_the_limit_is_read() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("KEEP.MAP");
    assert_eq!(Level::load(&path).unwrap_err().kind(), ErrorKind::Io);
    assert_refused(Level::load(&path), "KEEP.MAP: cannot read");
    assert_refused(Level::load(folder.path()), "is a folder");

    std::fs::write(&path, "#?").unwrap();
    assert_refused(Level::load(&path), "KEEP.MAP: line 1, column 2");
    let sparse = std::fs::File::create(&path).unwrap();
    sparse.set_len(limits::LEVEL_FILE_BYTES + 1).unwrap();
    assert_refused(Level::load(&path), "larger than the limit");
    #[cfg(unix)]
    assert_refused(Level::load("/dev/zero"), "is a device");
}

#[test]
fn queries_read_the_same_however_they_are_saved() {
    let tabs = "version 1\n0\tmaps/my keep.map\t9\t7\t1\t2\t8\t6\t8.65685\n";
    let spaces = "0 keep.map  9 7 1 2 8 6 8.65685 \n";
    for bytes in as_saved(tabs).into_iter().chain(as_saved(spaces)) {
        let [query] = scen_from_bytes(&bytes).unwrap()[..] else {
            panic!("expected one query");
        };
        assert_eq!((query.start, query.goal), ([1, 2], [8, 6]));
        assert_eq!((query.map_width, query.map_height), (9, 7));
        assert_eq!(query.optimal_length, 8.65685);
    }
    assert_eq!(scen_from_bytes(tabs.as_bytes()).unwrap()[0].line, 2);
}

#[test]
fn a_bad_query_is_refused_with_its_line() {
    for (line, cause) in [
        ("", "no queries"),
        (
            "0 m 9 7 1 2 8 6",
            "line 2: \"0 m 9 7 1 2 8 6\" is not a query",
        ),
        ("0 m 9 7 1 2 3 4 5 6", "too many numbers"),
        (
            "0 m 9 7 9 2 8 6 1",
            "start x \"9\" must be a whole number from 0 to 8",
        ),
        ("0 m 9 7 1 2 8 -1 1", "goal y \"-1\""),
        ("0 m 9 7 1 2 8 6 NaN", "length \"NaN\""),
        ("0 m 9 7 1 2 8 6 8,6", "length \"8,6\""),
    ] {
        assert_refused(
            scen_from_bytes(format!("version 1\n{line}").as_bytes()),
            cause,
        );
    }
}

#[test]
fn digits_are_read_however_they_are_parted() {
    for separator in ["", ",", ", ", ";", " ", "\t"] {
        let row = |row: &str| {
            row.chars()
                .map(String::from)
                .collect::<Vec<_>>()
                .join(separator)
        };
        let text = ["1111", "10P1", "1011"].map(row).join("\n") + "\n";
        for bytes in as_saved(&text) {
            let level = assert_reads(bytes, "", ROOM);
            assert_noted(&level, "walls: '1'");
            assert_eq!(markers(&level), ["P/ 2.5 1.5"]);
        }
    }
    assert_reads("1,1,1,1,\n\"1\",\"0\",0,1,\n1,0,1,1\n,,,,", "", ROOM);
    assert_reads("1.0 0.0\n0.000e+00 1.000e+00", "", "#./.#");
    assert_refused(load("1,0.5", ""), "\"0.5\" is not a tile");
    assert_reads("1111\n1  1\n1 11", "", ROOM);
    assert_reads("0000\n0110\n0100", "0", ROOM);
    assert_eq!(
        markers(&assert_reads("1231", "1,2", "##.#")),
        ["3/ 2.5 0.5"]
    );
    assert_eq!(markers(&assert_reads("#1.#", "", "#..#")), ["1/ 1.5 0.5"]);
}

#[test]
fn water_and_cover_are_drawn_or_named() {
    let level = assert_reads("#~%.", "", "#~%.");
    assert_eq!(level.floor_tiles(), 2);
    assert!(level.is_wall(1, 0) && !level.is_wall(2, 0));
    let level = assert_reads_with("█w,z-", ["█", "w,-", ","], "#~%.~");
    assert_eq!(markers(&level), ["z/ 3.5 0.5"]);

    let moving_ai = "height 1\nwidth 4\nmap\n@WT.";
    assert_noted(&assert_reads(moving_ai, "", "###."), "--water W");
    assert_reads_with(moving_ai, ["", "W", "T"], "#~%.");
}

#[test]
fn areas_are_joined_by_sides_and_not_by_corners() {
    for (text, areas) in [
        (".#.\n#.#\n..#", &[3, 1, 1][..]),
        (".#.#.\n.#.#.\n.....", &[11]),
        (".....\n.###.\n.#.#.\n.###.\n.....", &[16, 1]),
        ("..~.%.", &[3, 2]),
    ] {
        assert_eq!(
            Level::from_text(text).unwrap().area_sizes(),
            areas,
            "{text}"
        );
    }
}

#[test]
fn markers_past_the_limit_are_refused() {
    let (wall, row) = ("#".repeat(1002), format!("#{}#\n", "z".repeat(1000)));
    let with = |more| Level::from_text(&format!("{wall}\n{}{more}{wall}", row.repeat(1000)));
    assert_eq!(with("").unwrap().markers().len(), limits::MARKERS);
    assert_refused(with("#z#\n"), "more markers than the limit");
}

#[test]
fn queries_are_for_one_map_in_whatever_folder() {
    let queries = |names: [&str; 2]| {
        let lines = names.map(|name| format!("0\t{name}\t9\t7\t1\t2\t8\t6\t8\n"));
        scen_from_bytes(lines.concat().as_bytes())
    };
    assert_eq!(
        queries(["a/my keep.map", "b\\my keep.map"]).unwrap().len(),
        2
    );
    assert_refused(
        queries(["my keep.map", "old keep.map"]),
        "line 2: this query is for the map \"old keep.map\"",
    );
}

#[test]
fn a_last_row_with_letters_on_it_is_no_caption() {
    let level = assert_reads(
        "#######\n#     #\n# Pzg #\n\n\n\n",
        "",
        "#######/#.....#/#.....#",
    );
    assert_eq!(level.markers().len(), 3);
    assert_reads("# Map #\n#######\n#.....#", "", "#######/#.....#");
}

#[test]
fn padding_that_is_left_out_is_noted() {
    let spaced = assert_reads("# # # #\n# . . #\n# . # #", "", ROOM);
    assert_noted(&spaced, "the space after each tile");
    assert_noted(
        &assert_reads("  ####\n  #..#\n  #.##", "", ROOM),
        "the indent of 2",
    );
}
