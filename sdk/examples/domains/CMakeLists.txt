cmake_minimum_required(VERSION 3.21)
project(pipeline LANGUAGES C)
find_package(graft REQUIRED)
graft_add_module(pipeline pipeline.c)
