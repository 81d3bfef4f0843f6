cmake_minimum_required(VERSION 3.21)
project(rewind LANGUAGES C)
find_package(graft REQUIRED)
graft_add_module(rewind rewind.c)
