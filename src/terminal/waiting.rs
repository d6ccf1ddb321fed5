//! Reading from a pipe or a terminal, which may have nothing to give for ever, so that Ctrl-C and the timeout are heard.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

/// Opens a file that may be a named pipe, without waiting for something to write to it.
#[cfg(unix)]
pub fn open(path: &Path) -> io::Result<File> {
    use std::os::unix::fs::{FileTypeExt, OpenOptionsExt};
    let flags = if path.metadata()?.file_type().is_fifo() { rustix::fs::OFlags::NONBLOCK.bits() } else { 0 };
    File::options().read(true).custom_flags(flags as i32).open(path)
}

#[cfg(not(unix))]
pub fn open(path: &Path) -> io::Result<File> {
    File::open(path)
}

/// A reader that fails once work has been told to stop.
pub struct Stoppable<R>(pub R);

#[cfg(unix)]
impl<R: Read + std::os::fd::AsFd> Read for Stoppable<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        use rustix::event::{PollFd, PollFlags, Timespec, poll};
        const MOMENT: Timespec = Timespec { tv_sec: 0, tv_nsec: 50_000_000 };
        while super::supervisor::stopped().is_none() {
            if poll(&mut [PollFd::new(&self.0, PollFlags::IN)], Some(&MOMENT))? > 0 {
                match self.0.read(buffer) {
                    Err(cause) if cause.kind() == io::ErrorKind::WouldBlock => {}
                    read => return read,
                }
            }
        }
        Err(io::Error::other("the work was stopped"))
    }
}

/// Here a read that has begun cannot be called off.
#[cfg(not(unix))]
impl<R: Read> Read for Stoppable<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer)
    }
}
