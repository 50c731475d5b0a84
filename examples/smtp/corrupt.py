"""A wrapper that corrupts one reply of an SMTP server: 354 becomes 250.

Usage: python3 corrupt.py HOST PORT. It talks to its client on stdin and stdout.
"""
import os
import socket
import sys
import threading

server = socket.create_connection((sys.argv[1], int(sys.argv[2])))


def forward_commands():
    try:
        while data := os.read(0, 4096):
            server.sendall(data)
        server.shutdown(socket.SHUT_WR)
    except OSError:  # the server has hung up
        pass


threading.Thread(target=forward_commands, daemon=True).start()
for reply in server.makefile("rb"):
    if reply.startswith(b"354"):
        reply = b"250" + reply[3:]
    os.write(1, reply)
