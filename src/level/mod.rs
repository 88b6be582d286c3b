//! Where walls come from: the dungeon generator and the map readers.
