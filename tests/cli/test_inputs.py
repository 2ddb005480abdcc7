import typer
from typer.testing import CliRunner

from thence.cli import inputs


def test_the_options_reach_the_reader(tmp_path):
    app = typer.Typer()

    @app.command()
    def show(
        paths: inputs.InputsArgument,
        text: inputs.TextColumnOption = None,
        title: inputs.TitleColumnOption = None,
        date: inputs.DateColumnOption = None,
        key: inputs.IdColumnOption = None,
        order: inputs.DateOrderOption = None,
    ):
        for d in inputs.read_inputs(paths, text, title, date, key, order):
            print(d.text, d.title, d.date, d.id)

    (tmp_path / "a.csv").write_text("a,b,c,d\nwords,Head,01/02/2024,007\n")
    options = "--text-column a --title-column b --date-column c --id-column d --date-order dmy"
    result = CliRunner().invoke(app, [str(tmp_path / "a.csv"), *options.split()])
    assert result.output == "words Head 2024-02-01 007\n"
