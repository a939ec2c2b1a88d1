"""Stands in for adb, with this machine as every phone.

$PHONES is the listing, and $ON_CONNECT a command to run before a shell opens. As with the real
client, the shell outlives this process, whose id goes to $PHONE_NOTES/SERIAL.pid.
"""
import os
import select
import subprocess
import sys

if sys.argv[1:] == ["devices"]:
    print(f"List of devices attached\n{os.environ['PHONES']}\n")
    sys.exit()
flag, serial, *verb, command = sys.argv[1:]
assert [flag, *verb] == ["-s", "shell", "-T"]
subprocess.run(os.environ.get("ON_CONNECT", ""), shell=True, check=True)
with open(f"{os.environ['PHONE_NOTES']}/{serial}.pid", "w", encoding="ascii") as note:
    print(os.getpid(), file=note)
shell = subprocess.Popen(["sh", "-c", command], stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                         cwd="/", start_new_session=True)
routes = {0: shell.stdin, shell.stdout.fileno(): sys.stdout.buffer}
while shell.stdout.fileno() in routes:
    for source in select.select(list(routes), [], [])[0]:
        data = os.read(source, 65536)
        try:
            routes[source].write(data)
            routes[source].flush()
        except BrokenPipeError:
            pass
        if not data and (sink := routes.pop(source)) is shell.stdin:
            os.close(sink.fileno())
os._exit(shell.wait())
