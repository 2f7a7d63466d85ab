//! Each format, read from files that the tests make.
