# The tests on many machines, which start daemons and so stay out of `make test`.

.PHONY: test-cluster

test-cluster: $(TOOLS) $(FIXTURES) | packages-cluster ## Test sharding with a real sshd and Slurm on loopback
	@pipelines/setup/daemon-packages
	@tools/tests/cluster/with-daemons tools/tests/run $(BUILD) $(wildcard tools/tests/cluster/*.bats)
