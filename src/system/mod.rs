//! What kb needs of the machine: its clock, disk, locks, cores and network.

pub mod clock;
pub mod digest;
pub mod disk;
pub mod fault;
pub mod helper;
pub mod http;
pub mod lock;
pub mod net;
pub mod parallel;
pub mod real_path;
pub mod signature;
pub mod socket;
