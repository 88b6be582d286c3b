//! Joins the rule's verdicts with the options.

use super::names;
use super::parts::{Drawing, Form, Painter, Part};
use super::rule::{Rule, Verdict};
use super::select::Selection;
use crate::Result;
use crate::grid::{Ground, TilePos};
use crate::level::LoadOptions;
use crate::level::read::choice::Choice;

/// What becomes of each part of a level.
pub struct Roles<'a> {
    pub drawing: &'a Drawing,
    pub rule: Rule<'a>,
    pub verdicts: Vec<Verdict>,
    /// What the options name.
    pub selections: Vec<(Choice<'a>, Selection)>,
}

impl<'a> Roles<'a> {
    pub fn new(drawing: &'a Drawing, options: &'a LoadOptions) -> Result<Self> {
        let rule = Rule::new(drawing, &options.spawns);
        let (mut verdicts, mut selections) = (rule.verdicts(), Vec::new());
        for choice in Choice::all(options) {
            if !choice.is_of_walls() {
                // A solid tree on a layer of grass stays solid.
                let is_drawn = |part: &Part| {
                    let stands_out = choice.like == Ground::Floor && part.is_solid();
                    part.form != Form::Blank && !rule.is_spawn(part) && !stands_out
                };
                selections.push((choice, drawing.select(choice, |_| false, is_drawn)?));
                continue;
            }
            let before = |part: usize| verdicts[part] <= Verdict::Unclear;
            let walls = drawing.select(choice, before, |part| rule.goes_with_layer(part))?;
            let asked = drawing.select(choice, |_| false, |part| rule.goes_with_layer(part))?;
            let terms = choice.terms(|_| false);
            for (part, verdict) in verdicts.iter_mut().enumerate() {
                // A creature is wall only if it is called by its own name.
                let is_term = |name| terms.iter().any(|term| names::same(term.name, name));
                let is_called = || drawing.parts[part].labels.names().any(is_term);
                if asked.taken[part] && (*verdict != Verdict::Spawn || is_called()) {
                    *verdict = Verdict::Asked;
                } else if !walls.taken[part] && *verdict != Verdict::Spawn {
                    *verdict = Verdict::Open;
                }
            }
            selections.push((choice, walls));
        }
        Ok(Self {
            drawing,
            rule,
            verdicts,
            selections,
        })
    }

    /// What is named as another terrain is not also wall, though the game may well call it solid.
    pub fn is_wall(&self, part: usize) -> bool {
        self.verdicts[part].is_solid() && !self.is_claimed(part)
    }

    pub fn is_claimed(&self, part: usize) -> bool {
        self.claims(part).next().is_some()
    }

    /// What each terrain is like that a part is named as, other than wall.
    pub fn claims(&self, part: usize) -> impl Iterator<Item = Ground> {
        let selections = self.selections.iter();
        let claims = selections.filter(move |(choice, it)| !choice.is_of_walls() && it.taken[part]);
        claims.map(|(choice, _)| choice.like)
    }

    /// Whether `--walls` replaces the rule.
    pub fn is_told(&self) -> bool {
        (self.selections.iter()).any(|(choice, it)| choice.is_of_walls() && !it.amends)
    }

    pub fn parts(&self) -> impl Iterator<Item = (usize, &'a Part)> + Clone + use<'a> {
        self.drawing.parts.iter().enumerate()
    }

    /// Where other marks cover a third of a layer that is only named for walls, and touch most of
    /// the rest, the designer has said which of its tiles block. The rest are pictures, such as wall
    /// tops and doorways, and are dropped. Returns a flag for each part that is.
    pub fn drop_art(&mut self, painter: &mut Painter) -> Result<Vec<bool>> {
        let is_art = |(at, part): (usize, &Part)| match self.verdicts[at] {
            Verdict::InWallLayer => {
                part.is_tile() && !part.has_shapes && part.labels.is_solid().is_none()
            }
            verdict => verdict == Verdict::ByName && part.form == Form::AutoTile,
        };
        let mut art: Vec<_> = self.parts().map(is_art).collect();
        if !art.contains(&true) {
            return Ok(art);
        }
        let marked = painter.bodies(|at, _| self.verdicts[at].is_solid() && !art[at])?;
        let mut counts = vec![[0_usize; 3]; self.drawing.layers.len()];
        for (_, part) in self.parts().filter(|it| self.verdicts[it.0].is_solid()) {
            for at in part.cells.iter().map(|cell| cell.as_ivec2()) {
                let touches =
                    |side: &TilePos| marked.contains(at + side) || marked.contains(at - side);
                let [covered, touched, apart] = &mut counts[part.layer];
                *match marked.contains(at) {
                    true => covered,
                    false if TilePos::AXES.iter().any(touches) => touched,
                    false => apart,
                } += 1;
            }
        }
        for (at, part) in self.parts() {
            let [covered, touched, apart] = counts[part.layer];
            art[at] &= 2 * covered >= touched + apart && touched >= apart;
            if art[at] {
                self.verdicts[at] = Verdict::Open;
            }
        }
        Ok(art)
    }
}
