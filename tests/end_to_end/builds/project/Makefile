# As a course would write it, with no thought of the emulator.
NVCC ?= nvcc
NVCCFLAGS = -O3 -std=c++17 -gencode arch=compute_60,code=sm_60 -gencode arch=compute_86,code=sm_86 -Xptxas -v

squares: main.o squares.o square.o
	$(NVCC) $(NVCCFLAGS) $^ -o $@ -lcudart

%.o: %.cu squares.h
	$(NVCC) $(NVCCFLAGS) -dc $< -o $@

main.o: main.cpp squares.h
	$(NVCC) $(NVCCFLAGS) -c $< -o $@
