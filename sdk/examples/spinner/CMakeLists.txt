cmake_minimum_required(VERSION 3.21)
project(spinner LANGUAGES C)
find_package(graft REQUIRED)
graft_add_module(spinner spinner.c)
