package main

import std.io
