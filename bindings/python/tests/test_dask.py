"""On a cluster of two worker processes on this machine."""

import os
import signal

import dask.array as da
import numpy as np
import pytest
from distributed import Client, LocalCluster
from distributed.diagnostics.plugin import SchedulerPlugin

import seastack
import seastack.dask

MATRIX = np.random.default_rng(3).integers(1 << 30, size=(5000, 12), dtype=np.uint32)


@pytest.fixture(scope="module")
def client():
    options = {"host": "127.0.0.1", "dashboard_address": None, "worker_dashboard_address": "127.0.0.1:0"}
    options["scheduler_kwargs"] = {"dashboard_address": "127.0.0.1:0", "dashboard": False}
    with LocalCluster(n_workers=2, threads_per_worker=1, **options) as cluster, Client(cluster) as client:
        yield client


@pytest.mark.parametrize("chunks", [(512, -1), (700, 5), -1])
def test_an_array_commits_as_on_one_machine(client, chunks):
    local = seastack.commit(MATRIX)
    tree = seastack.dask.commit(da.from_array(MATRIX, chunks), client=client)
    assert tree.commitment == local.commitment
    assert tree.open([4999, 0, 511, 512]) == local.open([4999, 0, 511, 512])


def test_mixed_heights_and_a_cap(client):
    matrices = [MATRIX[:625], MATRIX, MATRIX[:2500, :1]]
    local = seastack.commit(matrices, "blake3-koalabear", cap_height=2)
    arrays = [da.from_array(matrix, (300, -1)) for matrix in matrices]
    tree = seastack.dask.commit(arrays, "blake3-koalabear", cap_height=2, client=client)
    assert tree.commitment == local.commitment
    assert tree.open([7, 4000]) == local.open([7, 4000])


def test_a_file_commits_as_on_one_machine(client, tmp_path):
    path = tmp_path / "data"
    path.write_bytes(MATRIX.tobytes())
    local, tree = seastack.commit_file(path), seastack.dask.commit_file(path, part_bytes=1 << 15)
    assert tree.commitment == local.commitment
    assert tree.open([0, 234]) == local.open([0, 234])

    path.write_bytes(MATRIX[::-1].tobytes())
    with pytest.raises(ValueError, match="changed"):
        tree.open(0)


def test_bad_values_are_refused(client):
    with pytest.raises(ValueError, match="floats"):
        seastack.dask.commit(da.ones((8, 2)))
    with pytest.raises(ValueError, match="negative"):
        seastack.dask.commit(da.from_array(np.arange(64)[::-1].reshape(-1, 1) - 1, 8))
    with pytest.raises(ValueError, match="power of two"):
        seastack.dask.commit(da.from_array(MATRIX), part_rows=100)


class Results(SchedulerPlugin):
    """Notes the size of each part's result."""

    name = "results"

    def __init__(self):
        self.sizes = []

    def transition(self, key, start, finish, *args, nbytes=0, **kwargs):
        if finish == "memory" and str(key).startswith("work-"):
            self.sizes.append(nbytes)


def test_only_digests_travel_back(client):
    client.register_plugin(Results())
    seastack.dask.commit(da.ones((1 << 16, 64), dtype=np.uint32, chunks=(1 << 13, -1)))
    sizes = client.run_on_scheduler(lambda dask_scheduler: dask_scheduler.plugins["results"].sizes)
    assert len(sizes) == 8
    assert 0 < max(sizes) < 1024


def test_a_worker_is_killed_midway(client, tmp_path):
    grave = tmp_path / "grave"

    def die_once(block, block_id):
        if block_id[0] == 9 and not grave.exists():
            grave.write_text(str(os.getpid()))
            os.kill(os.getpid(), signal.SIGKILL)
        return block

    workers = client.run(os.getpid).values()
    array = da.from_array(MATRIX, (256, -1)).map_blocks(die_once, meta=MATRIX[:0])
    tree, local = seastack.dask.commit(array), seastack.commit(MATRIX)
    assert int(grave.read_text()) in workers
    assert tree.commitment == local.commitment
    assert tree.open(9 * 256) == local.open(9 * 256)
