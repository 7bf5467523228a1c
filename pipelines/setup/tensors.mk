# pos2tensor beside python-chess. Part of the top-level Makefile.

.PHONY: bench-tensors

bench-tensors: $(TOOLS) python-peers | packages-bench ## Check and time pos2tensor against python-chess (DATA=DIR)
	@PYTHON=$$(realpath -s "$$(command -v $(PYTHON))") pipelines/bench/run $(BUILD) '$(DATA)' tensors
