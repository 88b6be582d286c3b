/** The tour: a scene for each rule, and the keys that switch that rule off. */

import chase from "../tour/chase.toml";
import guess from "../tour/guess.toml";
import imp from "../tour/imp.toml";
import packs from "../tour/packs.toml";
import patrol from "../tour/patrol.toml";
import siege from "../tour/siege.toml";
import sight from "../tour/sight.toml";
import smell from "../tour/smell.toml";
import swarms from "../tour/swarms.toml";
import type { Overlay } from "./protocol";

export interface Lesson {
  id: string;
  name: string;
  title: string;
  text: string;
  story: string[];
  challenge: string;
  /** Without this, all that explain single monsters are drawn. */
  overlays?: Overlay[];
  /** The faction that the user commands. A scene that has one has tools, and no player. */
  squad?: string;
  off: { settings: [key: string, value: string][]; effect: string };
}

export const TOUR: [Lesson, ...Lesson[]] = [
  {
    id: "patrol",
    name: "Patrol",
    title: "A calm skeleton walks its rounds",
    text: patrol,
    story: [
      "It picks one of the waypoints, the blue rings, and asks the planner for the shortest way there. The dashed line is the route that A* found. On arriving, it picks another.",
      "You are hidden in the tall grass, the green patch, which stops sight and smell, but not feet.",
    ],
    challenge: "Cross to the other patch of grass without being seen.",
    off: {
      settings: [["kind.skeleton.roams", "false"]],
      effect: "They stand guard where they were put, and no route is planned.",
    },
  },
  {
    id: "sight",
    name: "Sight",
    title: "Seeing takes range, angle and a clear ray",
    text: sight,
    story: [
      "The pale cone is all that the guard can see: ten tiles deep, 90 degrees wide, and cut short by walls. It casts a ray at anyone inside, on every tick.",
      "The player passes behind its back, then through a pillar's shadow, and is noticed only on stepping out.",
    ],
    challenge: "Reach the far wall by keeping to the shadows.",
    off: {
      settings: [["kind.skeleton.sight", "0"]],
      effect: "It is blind, and anyone can stroll past.",
    },
  },
  {
    id: "chase",
    name: "Chase",
    title: "A chaser needs no map",
    text: chase,
    story: [
      "An alert skeleton plans nothing. It runs straight at what it senses, which costs far less than a route.",
      "Six short feelers keep it off the walls. Each lights up when it touches one, and bends the run aside. Within reach, it strikes once a second.",
    ],
    challenge: "You are faster. Lead it round the pillars, and watch its feelers.",
    off: {
      settings: [["kind.skeleton.run_speed", "0"]],
      effect: "It notices you and turns to face you, but cannot run.",
    },
  },
  {
    id: "smell",
    name: "Smell",
    title: "A trail leads it round corners",
    text: smell,
    story: [
      "You drop a crumb every eight ticks, and each fades in two seconds. When a hunter loses sight of you, it runs to the newest crumb that it can smell.",
      "That takes it along the very way you went, still with no path search.",
    ],
    challenge: "Get far enough ahead for the trail to fade.",
    off: {
      settings: [["kind.skeleton.smell", "0"]],
      effect: "With no nose, it loses you at the first corners.",
    },
  },
  {
    id: "guess",
    name: "Best guess",
    title: "The last known point, and the best guess",
    text: guess,
    story: [
      "With nothing left to see or smell, it runs to the cross where it last sensed you, and looks all round.",
      "Then it makes one guess: it walks to the waypoint nearest to where you really are. That looks like cunning, and a player who hides well can still watch it go by.",
    ],
    challenge: "Let it guess, and then slip back past it.",
    off: {
      settings: [["kind.skeleton.pursuit", "alert-level"]],
      effect: "It stands puzzled where it lost you, and then wanders off at random.",
    },
  },
  {
    id: "imp",
    name: "Shy imp",
    title: "The imp would rather be left alone",
    text: imp,
    story: [
      "It stays put and glances about. It turns to watch whoever it notices, and backs away from anyone within three tiles, with longer feelers to find the way.",
      "Press it for two seconds, and it breathes fire.",
    ],
    challenge: "Herd one into a corner.",
    off: {
      settings: [["kind.imp.fears", "[]"]],
      effect: "It fears nobody, and goes on glancing about.",
    },
  },
  {
    id: "packs",
    name: "Packs",
    title: "One sees you, and all of them know",
    text: packs,
    story: [
      "A skeleton that sees you tells its faction nearby, whichever way they face. The green dashes are what they were told.",
      "As they close in, each takes a bearing of its own, so they form a ring and not a queue.",
    ],
    challenge: "Break out of the ring.",
    off: {
      settings: [
        ["kind.skeleton.shares_alert", "0"],
        ["kind.skeleton.surround", "false"],
      ],
      effect: "Only the lookout comes. The rest never turn round.",
    },
  },
  {
    id: "swarms",
    name: "Swarms",
    title: "A horde shares one map to you",
    text: swarms,
    story: [
      "A crowd cannot afford a route each to someone who keeps moving. So the engine keeps one field of walking distances to the nearest player, and every swarmer runs down it. The blue arrows are that field.",
      "They need no sight of you, and the field costs no more for being shared by more.",
    ],
    challenge: "Keep moving. There is nowhere to hide.",
    overlays: ["crumbs", "field"],
    off: {
      settings: [["kind.skeleton.swarms", "0"]],
      effect: "They patrol, and only those that see you give chase.",
    },
  },
  {
    id: "siege",
    name: "Siege",
    title: "A horde finds the cheapest way in",
    text: siege,
    story: [
      "Ghouls rise from the graves and go for the houses. Their field counts mud and jams as slow ground, and a palisade or a gate as a longer walk. So they go round stone, break in where that is quickest, and lap along the fence.",
      "Giants need a wide breach, and harpies fly over. Your guards, ringed in green, pass through gates, and no ghoul pushes past them.",
    ],
    challenge:
      "Mend the breach, and wall the horde into a lane of mud that ends at your guards. Tick “field” to see its way change.",
    overlays: [],
    squad: "guards",
    off: {
      settings: [["kind.ghoul.breaks", "{}"]],
      effect: "They break nothing. Until you open a way, only harpies get in.",
    },
  },
];
