"""Prints the defines and include paths with which ESP-IDF compiles Mbed TLS."""
import json
import shlex
import sys

with open(sys.argv[1], encoding="utf-8") as database:
    command = next(entry["command"] for entry in json.load(database) if entry["file"].endswith("mbedtls/library/ssl_tls.c"))
print(shlex.join(word for word in shlex.split(command) if word.startswith(("-D", "-I"))))
