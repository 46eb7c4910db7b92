from ml.lithology import paper


def test_both_networks_learn_from_the_same_windows_and_are_scored_on_fresh_wells(monkeypatch):
    monkeypatch.setattr(paper, "WINDOWS", (20, 10, 10))
    monkeypatch.setattr(paper, "BEDS_PER_WELL", 1)
    papers, ours = paper.reproduce(epochs=1, fresh_wells=15)
    assert (papers.network, papers.weights, ours.network) == ("paper-cnn", 6859, "wellread")
    assert 20 <= papers.training_samples == ours.training_samples <= 32
    assert papers.confusion.support.tolist() == ours.confusion.support.tolist() == [5, 5, 5]
