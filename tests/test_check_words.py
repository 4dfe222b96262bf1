from tools.check_words import find_faults


def faults(markdown, shown):
    return [(fault.kind, fault.word) for fault in find_faults(markdown, shown, source=shown)]


def test_each_kind_of_fault_is_named():
    assert faults("Row 148 kg", "Row 1 48 kg") == [("fused", "1 48")]
    assert faults("un real", "unreal") == [("split", "un real")]
    assert faults("Row seven", "Row") == [("added", "seven")]


def test_markup_and_raised_endings_are_no_faults():
    assert faults("**Row** [1](https://a.example/x) 3rd 10^7", "Row 1 3 rd 10 7") == []
