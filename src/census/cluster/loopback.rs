//! A likely cause of a cluster that does not form: a host that the other machines cannot reach.
//!
//! Debian and others give a machine's own name a loopback address. That is no error in itself, as
//! a tunnel may lead there, and nobody dials the last process.

use std::net::{IpAddr, ToSocketAddrs};
use std::sync::mpsc::{self, Receiver};
use std::thread;

/// Sends a remark if some hosts are loopback and others are not. Looking up names can block, so it
/// has a thread of its own.
pub(super) fn look_for_loopback(hosts: Vec<String>) -> Receiver<String> {
    let (found, remarks) = mpsc::channel();
    // The cluster does not depend on the remark.
    let _ = thread::Builder::new().spawn(move || remark(&hosts, addresses_of).map(|text| found.send(text)));
    remarks
}

fn addresses_of(host: &str) -> Vec<IpAddr> {
    host.to_socket_addrs().into_iter().flatten().map(|address| address.ip()).collect()
}

fn remark(hosts: &[String], addresses_of: impl Fn(&str) -> Vec<IpAddr>) -> Option<String> {
    // A process listens on the first address that it can.
    let loopback = |host| addresses_of(host).first().copied().filter(IpAddr::is_loopback);
    let local: Vec<_> = hosts.iter().filter_map(|host| Some((host, loopback(host)?))).collect();
    let (host, address) = local.first().filter(|_| local.len() < hosts.len())?;
    Some(format!(
        "{host} resolves here to the loopback address {address}, which other machines cannot reach; \
         list that host by its address on the network"
    ))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn remark_on(hosts: [&str; 2]) -> Option<String> {
        remark(&hosts.map(String::from), |host| match host {
            "here:1" | "here:2" => vec![[127, 0, 1, 1].into()],
            "there:1" | "there:2" => vec![[192, 0, 2, 1].into()],
            _ => Vec::new(),
        })
    }

    #[test]
    fn loopback_is_remarked_on_only_among_remote_hosts() {
        for hosts in [["here:1", "there:1"], ["there:1", "here:1"], ["here:1", "unknown:1"]] {
            let remark = remark_on(hosts).unwrap();
            assert!(remark.starts_with("here:1 resolves here to the loopback address 127.0.1.1"), "{remark}");
        }
        assert_eq!(remark_on(["here:1", "here:2"]), None);
        assert_eq!(remark_on(["there:1", "there:2"]), None);
    }
}
