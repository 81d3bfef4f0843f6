cmake_minimum_required(VERSION 3.21)
project(resource_type LANGUAGES C)
find_package(graft REQUIRED)
graft_add_module(maze maze.c)
