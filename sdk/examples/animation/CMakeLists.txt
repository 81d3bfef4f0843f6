cmake_minimum_required(VERSION 3.21)
project(yard LANGUAGES C)
find_package(graft REQUIRED)
graft_add_module(yard yard.c)
