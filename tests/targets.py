"""Targets for --on: phones behind a stand-in for adb, and a private sshd on loopback."""
import contextlib
import getpass
import os
import shlex
import shutil
import socket
import subprocess
import sys
from pathlib import Path

import pytest

from harness import SOURCE, wait_for


def processes_under(folder):
    """The ids of the processes whose program lies in the folder."""
    found = []
    for link in Path("/proc").glob("[0-9]*/exe"):
        with contextlib.suppress(OSError):
            if os.readlink(link).startswith(f"{folder}/"):
                found.append(int(link.parent.name))
    return found


class Machine:
    """`env` leads the runner to it, and `scratch` is its TMPDIR."""

    def __init__(self, folder):
        self.folder, self.scratch, self.programs = folder, folder / "t m'p", folder / "bin"
        self.scratch.mkdir()
        self.programs.mkdir()
        (self.scratch / "clsuite.other").touch()
        self.env = {"PATH": f"{self.programs}:{os.environ['PATH']}"}

    def script(self, name, body):
        (self.programs / name).write_text(f"#!/bin/sh\n{body}\n")
        (self.programs / name).chmod(0o755)

    def is_clean(self):
        return os.listdir(self.scratch) == ["clsuite.other"] and not processes_under(self.scratch)


def phones(folder):
    machine = Machine(folder)
    stand_in = shlex.join([sys.executable, "-S", str(SOURCE / "tests/data/android/adb.py")])
    machine.script("adb", f'exec {stand_in} "$@"')
    machine.env.update(PHONES="R5CT1\tdevice", PHONE_NOTES=folder, TMPDIR=machine.scratch)
    if shutil.which("mksh"):  # Android's shell
        (machine.programs / "sh").symlink_to(shutil.which("mksh"))
    return machine


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def configure_ssh(machine, port):
    """Every host's name leads to this server, and nothing in ~/.ssh is read or written."""
    folder = machine.folder
    for key in ("host", "user"):
        subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", folder / key],
                       check=True)
    kept = [f'"{name}={value}"' for name, value in os.environ.items()
            if name.startswith(("CLSUITE_", "POCL_", "OCL_", "ASAN_", "LSAN_", "UBSAN_"))]
    (folder / "sshd_config").write_text(f"""
        ListenAddress 127.0.0.1:{port}
        HostKey {folder}/host
        AuthorizedKeysFile {folder}/user.pub
        AuthenticationMethods publickey
        AllowUsers {getpass.getuser()}
        DisableForwarding yes
        PermitUserRC no
        PidFile none
        StrictModes no
        SetEnv "TMPDIR={machine.scratch}" HOME={folder} {" ".join(kept)}
        """)
    (folder / "known_hosts").write_text(f"test {(folder / 'host.pub').read_text()}")
    (folder / "ssh_config").write_text(f"""
        HostName 127.0.0.1
        Port {port}
        HostKeyAlias test
        UserKnownHostsFile {folder}/known_hosts
        IdentityFile {folder}/user
        IdentitiesOnly yes
        IdentityAgent none
        KexAlgorithms curve25519-sha256
        BatchMode yes
        """)
    machine.script("ssh", f'echo $$ >{folder}/ssh.pid\n'
                          f'exec {shutil.which("ssh")} -F {folder}/ssh_config "$@"')


@contextlib.contextmanager
def ssh_server(folder):
    sshd = shutil.which("sshd", path=f"{os.environ['PATH']}:/usr/sbin")
    if not sshd or not shutil.which("ssh"):
        pytest.skip("needs openssh-server")
    if os.geteuid() == 0:
        os.makedirs("/run/sshd", exist_ok=True)  # root's sshd insists on it
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        port = free.getsockname()[1]
    machine = Machine(folder)
    configure_ssh(machine, port)
    command = [sshd, "-D", "-E", folder / "log", "-f", folder / "sshd_config"]
    with subprocess.Popen(command) as daemon:
        try:
            wait_for(lambda: daemon.poll() is not None or is_listening(port))
            assert daemon.poll() is None, (folder / "log").read_text()
            yield machine
        finally:
            daemon.terminate()
