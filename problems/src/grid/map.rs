use std::fmt;

pub(super) const TERRAIN: &str = ".GS@OTW";

/// A square of a map. (0, 0) is the top left.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Square {
    /// The column.
    pub x: u16,
    /// The row.
    pub y: u16,
}

impl Square {
    /// A step off the top or the left wraps round to a square that is on no map.
    #[inline]
    pub(super) fn moved(self, (right, down): (i16, i16)) -> Self {
        Self { x: self.x.wrapping_add_signed(right), y: self.y.wrapping_add_signed(down) }
    }
}

impl fmt::Display for Square {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "({},{})", self.x, self.y)
    }
}

/// A step to a neighbouring square. North is up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[expect(missing_docs, reason = "the points of the compass")]
pub enum Direction {
    North,
    East,
    South,
    West,
    NorthEast,
    SouthEast,
    SouthWest,
    NorthWest,
}

impl Direction {
    pub(super) const ALL: [Self; 8] = [
        Self::North,
        Self::East,
        Self::South,
        Self::West,
        Self::NorthEast,
        Self::SouthEast,
        Self::SouthWest,
        Self::NorthWest,
    ];

    /// The change in x and in y.
    #[inline]
    pub(super) fn offset(self) -> (i16, i16) {
        [(0, -1), (1, 0), (0, 1), (-1, 0), (1, -1), (1, 1), (-1, 1), (-1, -1)][self as usize]
    }

    #[inline]
    pub(super) fn is_diagonal(self) -> bool {
        self as u8 >= Self::NorthEast as u8
    }
}

impl fmt::Display for Direction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(["N", "E", "S", "W", "NE", "SE", "SW", "NW"][*self as usize])
    }
}

/// Why a map or a route on it is unsound.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum GridError {
    /// This width and height are not both from 1 to [`Map::MAX_SIDE`].
    Size(usize, usize),
    /// This row, from 0, is not as long as the first.
    Shape(usize),
    /// This character is no kind of terrain.
    Terrain(char),
    /// The start or the goal is off the map.
    Outside(Square),
    /// The start or the goal is not passable.
    Blocked(Square),
}

impl fmt::Display for GridError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Size(width, height) => {
                write!(f, "a map's sides are 1 to {} squares, but this is {width} x {height}", Map::MAX_SIDE)
            }
            Self::Shape(row) => write!(f, "row {row} is not as long as the first"),
            Self::Terrain(found) => write!(f, "expected one of {TERRAIN} but found {found:?}"),
            Self::Outside(square) => write!(f, "{square} is off the map"),
            Self::Blocked(square) => write!(f, "{square} is not passable"),
        }
    }
}

impl std::error::Error for GridError {}

/// Terrain, with the legal steps from each square worked out once for all routes.
#[derive(Clone, PartialEq, Eq)]
pub struct Map {
    width: usize,
    height: usize,
    terrain: Vec<u8>,
    /// One bit for each of [`Direction::ALL`].
    exits: Vec<u8>,
}

/// A step stays on one footing, and so do the two squares that a diagonal one passes between.
#[derive(Clone, Copy, PartialEq)]
enum Footing {
    Blocked,
    Water,
    Land,
}

impl Map {
    /// The longest side of a map.
    pub const MAX_SIDE: usize = 20_000;

    /// From rows of `.`, `G` and `S` (land), `W` (water, which joins only water) and `@`, `O` and `T`
    /// (not passable), in either letter case.
    ///
    /// # Errors
    ///
    /// If the rows are no rectangle, are empty or too large, or hold another character.
    pub fn new(rows: &[impl AsRef<str>]) -> Result<Self, GridError> {
        Self::from_rows(&rows.iter().map(AsRef::as_ref).collect::<Vec<_>>())
    }

    fn from_rows(rows: &[&str]) -> Result<Self, GridError> {
        let mut squares = rows.iter().flat_map(|row| row.chars());
        if let Some(stray) = squares.find(|found| !TERRAIN.contains(found.to_ascii_uppercase())) {
            return Err(GridError::Terrain(stray));
        }
        let (width, height) = (rows.first().map_or(0, |row| row.len()), rows.len());
        if width.min(height) == 0 || width.max(height) > Self::MAX_SIDE {
            return Err(GridError::Size(width, height));
        }
        if let Some(row) = rows.iter().position(|row| row.len() != width) {
            return Err(GridError::Shape(row));
        }
        let mut map = Self { width, height, terrain: rows.concat().into_bytes(), exits: Vec::new() };
        map.terrain.make_ascii_uppercase();
        let squares = (0..height as u16).flat_map(|y| (0..width as u16).map(move |x| Square { x, y }));
        map.exits = squares.map(|square| map.find_exits(square)).collect();
        Ok(map)
    }

    /// The number of columns.
    pub fn width(&self) -> usize {
        self.width
    }

    /// The number of rows.
    pub fn height(&self) -> usize {
        self.height
    }

    /// The map's character for a square, in upper case, or `None` off the map.
    pub fn terrain(&self, square: Square) -> Option<char> {
        self.contains(square).then(|| self.terrain[self.index(square)].into())
    }

    /// The squares of land and of water, in blocks of two by two. Landmarks fetch four together.
    pub(super) fn passable(&self) -> impl Iterator<Item = Square> {
        let two_rows =
            |top| (0..self.width as u16).flat_map(move |x| [top, top + 1].map(|y| Square { x, y }));
        (0..self.height as u16)
            .step_by(2)
            .flat_map(two_rows)
            .filter(|&square| self.footing(square) != Footing::Blocked)
    }

    pub(super) fn check_end(&self, square: Square) -> Result<(), GridError> {
        match self.footing(square) {
            _ if !self.contains(square) => Err(GridError::Outside(square)),
            Footing::Blocked => Err(GridError::Blocked(square)),
            Footing::Water | Footing::Land => Ok(()),
        }
    }

    #[inline]
    pub(super) fn contains(&self, square: Square) -> bool {
        usize::from(square.x) < self.width && usize::from(square.y) < self.height
    }

    #[inline]
    pub(super) fn index(&self, square: Square) -> usize {
        usize::from(square.y) * self.width + usize::from(square.x)
    }

    #[inline]
    pub(super) fn exits(&self, square: Square) -> u8 {
        self.exits[self.index(square)]
    }

    fn footing(&self, square: Square) -> Footing {
        match self.terrain(square) {
            Some('.' | 'G' | 'S') => Footing::Land,
            Some('W') => Footing::Water,
            _ => Footing::Blocked,
        }
    }

    fn find_exits(&self, square: Square) -> u8 {
        let here = self.footing(square);
        if here == Footing::Blocked {
            return 0;
        }
        let is_free = |offset| self.footing(square.moved(offset)) == here;
        let is_exit = |(x, y)| is_free((x, y)) && is_free((x, 0)) && is_free((0, y));
        Direction::ALL.iter().map(|&way| u8::from(is_exit(way.offset())) << way as u8).sum()
    }
}

impl fmt::Debug for Map {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Map")
            .field("width", &self.width)
            .field("height", &self.height)
            .finish_non_exhaustive()
    }
}
