//! Probes of agents that misbehave. `features/availability` covers the ordinary cases.

use std::os::unix::fs::symlink;
use std::time::Duration;

use rehearsal::agents::{Agent, Authenticated, Availability, PROBE_LIMIT, detect};

/// Probes an agent whose program is the shell, so that each probe is a line of script.
fn probe(version: &str, login: &str, key: &str, limit: Duration) -> Availability {
    let yaml = format!(
        "{{name: a, title: A, tier: core, executables: [none, a], advice: get it, version: [-c, '{version}'],
          login: {{arguments: [-c, '{login}'], logged-out: no login, overlooked-variables: [KEY], advice: log in}},
          headless: [], formats: [{{success: '{{{{ text }}}}', error: {{stderr: '500'}}}}]}}"
    );
    let folder = tempfile::tempdir().unwrap();
    symlink("/bin/sh", folder.path().join("a")).unwrap();
    let environment = [("PATH".into(), folder.path().display().to_string()), ("KEY".into(), key.into())];
    detect([&Agent::from_yaml("a.yaml", &yaml).unwrap()], &environment.into(), limit).remove(0)
}

#[test]
fn only_a_probe_that_says_so_decides_a_login() {
    for (login, key, expected, available) in [
        ("true", "", Authenticated::Yes, true),
        ("echo NO LOGIN", "", Authenticated::No, false),
        ("exit 1", "", Authenticated::Unknown, true),
        ("echo no login; exit 1", "set", Authenticated::Unknown, true),
    ] {
        let found = probe("echo A v1.22.3.", login, key, PROBE_LIMIT);
        assert_eq!((found.authenticated, found.available), (expected, available), "{login}");
        assert_eq!(found.version.as_deref(), Some("1.22.3"));
    }
}

#[test]
fn an_agent_that_fails_or_hangs_is_unavailable() {
    for (version, limit, why) in [
        ("exit 1", PROBE_LIMIT, "exit status: 1"),
        ("kill -STOP $$", Duration::from_millis(50), "no answer in 50ms"),
    ] {
        let found = probe(version, "true", "", limit);
        assert!(found.installed && !found.available);
        assert!(found.reason.unwrap().contains(why));
    }
}

#[test]
fn a_key_that_a_probe_prints_is_not_kept() {
    for (version, login) in [("echo $KEY; exit 1", "true"), ("echo $KEY", "echo $KEY no login; exit 1")] {
        assert!(!format!("{:?}", probe(version, login, "sk-decoy", PROBE_LIMIT)).contains("sk-decoy"));
    }
}
