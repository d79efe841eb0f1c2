cmake_minimum_required(VERSION 3.18)
project(scale LANGUAGES CUDA)
add_library(scale SHARED scale.cu)
