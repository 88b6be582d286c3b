//! A number for each tile, stored only for the parts of the map that a flood has touched.

use super::SIDES;
use super::around::{Nine, step_to};
use super::going::{CLOSED, FLOOR, Grade};
use crate::grid::{Points, TilePos, Walls};
use crate::nav::key;
use crate::simd::{Ints, Simd};

/// A floor tile that nothing has been written to.
pub const UNREACHED: i32 = i32::MAX;
/// Signed, no distance is less than this, so none replaces it. Unsigned, none is greater, so it is
/// never taken for the nearer of two.
pub const WALL: i32 = -1;

/// Tiles along a page.
pub const SIDE: i32 = 1 << SIDE_BITS;
const SIDE_BITS: i32 = 3;
const CELLS: usize = (SIDE * SIDE) as usize;
/// The page that stands for every untouched one.
const ABSENT: u32 = 0;
/// The page that stands for every one without floor.
const SOLID: u32 = 1;

/// A byte for each cell of a page, row by row.
pub type Page = [[u8; SIDE as usize]; SIDE as usize];

/// The [`key`] of the first cell of the page that holds a cell of the map.
#[inline]
pub fn page_key(cell: TilePos) -> u32 {
    key(cell & -SIDE)
}

/// Gives the grades of the page whose first cell this is. The page may lie just off the map.
pub trait Grades: Fn(TilePos) -> Page {}
impl<F: Fn(TilePos) -> Page> Grades for F {}

/// For each cell of a page and each side, which of the page's links leads to its neighbour, and to
/// which cell of that page.
const NEIGHBOURS: [[[u8; 2]; 4]; CELLS] = {
    let mut table = [[[0; 2]; 4]; CELLS];
    let mut entry = 0;
    while entry < 4 * CELLS {
        let (within, side) = (entry as i32 / 4, entry % 4);
        let (x, y) = (within % SIDE + SIDES[side].x, within / SIDE + SIDES[side].y);
        let link = if (x | y) & SIDE == 0 { 4 } else { side as u8 };
        table[entry / 4][side] = [link, (y.rem_euclid(SIDE) * SIDE + x.rem_euclid(SIDE)) as u8];
        entry += 1;
    }
    table
};

/// Square pages of cells, which are made from their grades when they are first needed. A cell is named
/// by its index in [`Self::cells`].
#[derive(Clone, Debug, Default)]
pub struct Pages {
    pub cells: Vec<i32>,
    /// One for each cell.
    pub grades: Vec<Grade>,
    /// The page at each place of the map, and of a border round it.
    table: Vec<u32>,
    columns: usize,
    /// The places that are not [`ABSENT`].
    touched: Vec<u32>,
    pub headers: Vec<Header>,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Header {
    place: u32,
    /// The first cell of the page to the left, to the right, above and below, and then its own.
    /// All are 0 until they are needed.
    links: [u32; 5],
    /// Whether any of its cells is neither closed nor plain floor.
    is_varied: bool,
    /// Whether none of the linked pages is varied.
    is_plain: bool,
}

impl Pages {
    /// Forgets every cell, in a time that follows how many were touched. The memory is kept.
    pub fn clear(&mut self) {
        for place in self.touched.drain(..) {
            self.table[place as usize] = ABSENT;
        }
        self.headers.truncate(2);
        self.cells.truncate(2 * CELLS);
        self.grades.truncate(2 * CELLS);
    }

    /// What a tile holds. It may lie just off the map.
    #[inline]
    pub fn get(&self, tile: TilePos) -> i32 {
        let page = self.table.get(self.place(tile));
        page.map_or(UNREACHED, |&page| self.cells[cell(page, tile)])
    }

    /// [`Self::get`] for a tile a lane, once any tile has been touched.
    #[inline(always)]
    pub fn gather<S: Simd>(&self, x: Ints<S>, y: Ints<S>) -> Ints<S> {
        cells(self.pages_at(x, y), x, y).gather(&self.cells)
    }

    /// The same for the three by three tiles round each. They lie on the pages of their corners.
    #[inline(always)]
    pub fn gather_around<S: Simd>(&self, Points { x, y }: Points<S>) -> Nine<S> {
        let starts_page = [(x & (SIDE - 1)).eq(0), (y & (SIDE - 1)).eq(0)];
        let mut pages = [x; 9];
        for (row, y) in [(0, y - 1), (6, y + 1)] {
            (pages[row], pages[row + 2]) = (self.pages_at(x - 1, y), self.pages_at(x + 1, y));
            pages[row + 1] = starts_page[0].select_ints(pages[row + 2], pages[row]);
        }
        for column in 0..3 {
            pages[3 + column] = starts_page[1].select_ints(pages[6 + column], pages[column]);
        }
        let mut values = pages;
        for (index, value) in values.iter_mut().enumerate() {
            let step = step_to(index);
            *value = cells(pages[index], x + step.x, y + step.y).gather(&self.cells);
        }
        values
    }

    #[inline(always)]
    fn pages_at<S: Simd>(&self, x: Ints<S>, y: Ints<S>) -> Ints<S> {
        let place = ((y + SIDE) >> SIDE_BITS) * self.columns as i32 + ((x + SIDE) >> SIDE_BITS);
        place.gather(bytemuck::cast_slice(&self.table))
    }

    /// Asks for the cells round a tile of the map ahead of their use.
    #[inline]
    pub fn prefetch_around(&self, tile: TilePos) {
        for corner in [[-1, -1], [1, -1], [-1, 1], [1, 1]] {
            let tile = tile + TilePos::from(corner);
            if let Some(&page) = self.table.get(self.place(tile)) {
                crate::simd::prefetch_at(&self.cells, cell(page, tile));
            }
        }
    }

    /// Asks for a cell ahead of its use. The front of a large flood is all over the map.
    #[inline]
    pub fn prefetch_cell(&self, index: u32) {
        crate::simd::prefetch_at(&self.headers, index as usize / CELLS);
        crate::simd::prefetch_at(&self.cells, index as usize);
    }

    /// The same for those round a cell that has been linked.
    #[inline]
    pub fn prefetch_neighbours(&self, index: u32) {
        for side in neighbours(&self.headers, index) {
            crate::simd::prefetch_at(&self.cells, side);
            crate::simd::prefetch_at(&self.grades, side);
        }
    }

    /// The grade of a tile that has been touched.
    pub fn grade(&self, tile: TilePos) -> Grade {
        self.grades[cell(self.table[self.place(tile)], tile)]
    }

    /// The cell of a tile of the map, whose page is made if it is absent.
    pub fn touch(&mut self, walls: &Walls, tile: TilePos, grades: &impl Grades) -> usize {
        if self.table.is_empty() {
            self.allocate(walls);
        }
        cell(self.page_at(self.place(tile), grades), tile)
    }

    /// Makes the pages round that of a cell of floor, so that it has [`neighbours`].
    #[inline]
    pub fn link(&mut self, index: u32, grades: &impl Grades) {
        if self.headers[index as usize / CELLS].links[0] == 0 {
            self.link_page(index as usize / CELLS, grades);
        }
    }

    fn allocate(&mut self, walls: &Walls) {
        let pages = |tiles: i32| (tiles as usize).div_ceil(SIDE as usize) + 2;
        self.columns = pages(walls.width());
        self.table = vec![ABSENT; self.columns * pages(walls.height())];
        self.headers = vec![Header::default(); 2];
        self.cells = [[UNREACHED; CELLS], [WALL; CELLS]].concat();
        self.grades = vec![CLOSED; 2 * CELLS];
    }

    #[inline]
    fn place(&self, tile: TilePos) -> usize {
        let page = (tile + SIDE).as_uvec2() / SIDE as u32;
        page.y as usize * self.columns + page.x as usize
    }

    #[cold]
    fn link_page(&mut self, page: usize, grades: &impl Grades) {
        let (place, columns) = (self.headers[page].place as usize, self.columns);
        let around = [
            place - 1,
            place + 1,
            place - columns,
            place + columns,
            place,
        ];
        let pages = around.map(|place| self.page_at(place, grades));
        let is_varied = |&page: &u32| self.headers[page as usize].is_varied;
        self.headers[page].is_plain = !pages.iter().any(is_varied);
        self.headers[page].links = pages.map(|page| page * CELLS as u32);
    }

    fn page_at(&mut self, place: usize, grades: &impl Grades) -> u32 {
        if self.table[place] != ABSENT {
            return self.table[place];
        }
        self.touched.push(place as u32);
        let corner =
            (TilePos::new((place % self.columns) as i32, (place / self.columns) as i32) - 1) * SIDE;
        let grades: [Grade; CELLS] = bytemuck::cast(grades(corner));
        let is_closed = |grade: Grade| grade & CLOSED == CLOSED;
        if is_closed(grades.iter().fold(CLOSED, |all, grade| all & grade)) {
            self.table[place] = SOLID;
            return SOLID;
        }
        let page = self.headers.len() as u32;
        self.table[place] = page;
        self.headers.push(Header {
            place: place as u32,
            is_varied: grades
                .iter()
                .fold(false, |any, &it| any | (it != FLOOR) & (it != CLOSED)),
            ..Header::default()
        });
        let fresh = |&grade: &Grade| if is_closed(grade) { WALL } else { UNREACHED };
        self.cells.extend(grades.iter().map(fresh));
        self.grades.extend(grades);
        page
    }
}

#[inline]
fn cell(page: u32, tile: TilePos) -> usize {
    let within = tile & (SIDE - 1);
    page as usize * CELLS + (within.y * SIDE + within.x) as usize
}

/// [`cell`] for a tile a lane.
#[inline(always)]
fn cells<S: Simd>(page: Ints<S>, x: Ints<S>, y: Ints<S>) -> Ints<S> {
    (page << SIDE_BITS | y & (SIDE - 1)) << SIDE_BITS | x & (SIDE - 1)
}

/// Whether a cell that has been linked is sure to have only plain floor and closed cells round it.
#[inline(always)]
pub fn is_plain(headers: &[Header], index: u32) -> bool {
    headers[index as usize / CELLS].is_plain
}

/// The cell on each of the [`SIDES`] of one that has been linked.
#[inline(always)]
pub fn neighbours(headers: &[Header], index: u32) -> [usize; 4] {
    let links = &headers[index as usize / CELLS].links;
    let cell = |side: usize| {
        let [link, within] = NEIGHBOURS[index as usize % CELLS][side];
        links[usize::from(link)] as usize + usize::from(within)
    };
    [cell(0), cell(1), cell(2), cell(3)]
}
