//! Listening, dialling and the first words on a connection.

use std::io::{self, ErrorKind, Read, Write};
use std::net::{TcpListener, TcpStream, ToSocketAddrs};
use std::sync::{Arc, mpsc};
use std::thread;
use std::time::Duration;

use super::alarm::no_thread;
use crate::search::Reason;

pub(super) const TICK: Duration = Duration::from_millis(5);

const SIGNATURE: u64 = u64::from_le_bytes(*b"statewlk");
const HELLO_BYTES: usize = 7 * 8;
const DIAL_TIMEOUT: Duration = Duration::from_secs(2);
/// Connections that have yet to say who they are. Past this many, the oldest is dropped.
const MAX_STRANGERS: usize = 256;

/// What each side of a connection says first, as little-endian `u64`s after the signature.
///
/// Its length must stay, or another release could not be told that it is one.
#[derive(Clone, Copy)]
pub(super) struct Hello {
    pub(super) version: u64,
    pub(super) hosts: u64,
    pub(super) process: u64,
    /// These two share a word, from its low half.
    pub(super) threads: u32,
    pub(super) key_words: u32,
    pub(super) request: u64,
    pub(super) instance: u64,
}

impl Hello {
    fn to_bytes(self) -> Vec<u8> {
        let Self { version, hosts, process, threads, key_words, request, instance } = self;
        let sizes = u64::from(threads) | u64::from(key_words) << 32;
        [SIGNATURE, version, hosts, process, sizes, request, instance].map(u64::to_le_bytes).concat()
    }

    /// `None` while the hello has not all arrived.
    fn receive(socket: &mut TcpStream) -> io::Result<Option<Self>> {
        let mut words = [[0; 8]; HELLO_BYTES / 8];
        match socket.peek(words.as_flattened_mut()) {
            Ok(0) => return Err(ErrorKind::UnexpectedEof.into()),
            Ok(HELLO_BYTES) => socket.read_exact(words.as_flattened_mut())?,
            Err(error) if error.kind() != ErrorKind::WouldBlock => return Err(error),
            _ => return Ok(None),
        }
        match words.map(u64::from_le_bytes) {
            [SIGNATURE, version, hosts, process, sizes, request, instance] => {
                let (threads, key_words) = (sizes as u32, (sizes >> 32) as u32);
                Ok(Some(Self { version, hosts, process, threads, key_words, request, instance }))
            }
            _ => Err(ErrorKind::InvalidData.into()),
        }
    }
}

/// Where connections wait until they have said hello. A process dials those before it in the list,
/// and is dialled by those after it.
pub(super) struct Lobby {
    listener: TcpListener,
    dialled: mpsc::Receiver<(usize, io::Result<TcpStream>)>,
    dial_errors: Vec<Option<io::Error>>,
    strangers: Vec<TcpStream>,
    /// The dialling threads end when this goes.
    _open: Arc<()>,
}

impl Lobby {
    pub(super) fn open(hosts: &[String], own_process: usize) -> Result<Self, Reason> {
        let own = &hosts[own_process];
        let listen = || {
            let addresses: Vec<_> =
                own.to_socket_addrs()?.filter(|found| !found.ip().is_unspecified()).collect();
            let listener = TcpListener::bind(&addresses[..])?;
            listener.set_nonblocking(true).map(|()| listener)
        };
        let listener =
            listen().map_err(|error| Reason::Cluster(format!("cannot listen on {own}: {error}")))?;
        let (open, (results, dialled)) = (Arc::new(()), mpsc::channel());
        for (process, host) in hosts[..own_process].iter().cloned().enumerate() {
            let (open, results) = (Arc::downgrade(&open), results.clone());
            // Looking up a name or dialling can block, and the limits must hold meanwhile.
            let keep_dialling = move || {
                while open.strong_count() > 0 {
                    let result = dial(&host);
                    let is_through = result.is_ok();
                    if results.send((process, result)).is_err() || is_through {
                        break;
                    }
                    thread::sleep(TICK * 4);
                }
            };
            thread::Builder::new().spawn(keep_dialling).map_err(|error| no_thread(&error))?;
        }
        let dial_errors = hosts.iter().map(|_| None).collect();
        Ok(Self { listener, dialled, dial_errors, strangers: Vec::new(), _open: open })
    }

    /// Greets new connections, and gives one that has greeted back. Those that say anything else,
    /// such as a port scanner, are dropped.
    pub(super) fn next_greeting(&mut self, mine: Hello) -> Option<(TcpStream, Hello)> {
        let mut arrivals: Vec<_> =
            self.listener.incoming().map_while(Result::ok).take(MAX_STRANGERS).collect();
        for (process, result) in self.dialled.try_iter() {
            self.dial_errors[process] = result.map(|socket| arrivals.push(socket)).err();
        }
        for mut socket in arrivals {
            if socket.set_nonblocking(true).and_then(|()| socket.write_all(&mine.to_bytes())).is_ok() {
                self.strangers.push(socket);
            }
        }
        self.strangers.drain(..self.strangers.len().saturating_sub(MAX_STRANGERS));
        for index in (0..self.strangers.len()).rev() {
            match Hello::receive(&mut self.strangers[index]) {
                Ok(None) => {}
                Ok(Some(theirs)) => return Some((self.strangers.remove(index), theirs)),
                Err(_) => drop(self.strangers.remove(index)),
            }
        }
        None
    }

    /// Why the last call to a process failed, in brackets, if one did.
    pub(super) fn excuse(&self, process: usize) -> String {
        let cause = self.dial_errors[process].as_ref().map(|error| format!(" ({error})"));
        cause.unwrap_or_default()
    }
}

fn dial(host: &str) -> io::Result<TcpStream> {
    let mut failure = io::Error::other("the name has no address");
    for address in host.to_socket_addrs()? {
        match TcpStream::connect_timeout(&address, DIAL_TIMEOUT) {
            // Dialling a free local port can, rarely, connect a socket to itself.
            Ok(socket) if socket.local_addr()? == address => failure = ErrorKind::ConnectionRefused.into(),
            Ok(socket) => return Ok(socket),
            Err(error) => failure = error,
        }
    }
    Err(failure)
}
