"""The user's own cells for a list of records, each beside the entry of one forecast."""

from support import run


def test_a_mistake_shows_the_cells_of_its_own_file(write, tmp_path):
    write("id,outcome\na,1\nb,0\n", "truth.csv")
    write("id,p,reason\na,0.1,alpha\nb,0.1,x\n", "old.csv")
    write("id,p,reason\na,0.2,beta\nb,0.1,y\n", "new.csv")
    lines = [line.split() for line in run("mistakes truth.csv old.csv new.csv", tmp_path).stdout.splitlines()]
    assert [(line[1], line[4]) for line in lines if line[:1] == ["a"]] == [("old", "alpha"), ("new", "beta")]
