import typer
from typer.testing import CliRunner

from thence.cli import inputs


def test_the_options_reach_the_reader(tmp_path):
    app = typer.Typer()

    @app.command()
    @inputs.with_reader
    def show(paths: inputs.InputsArgument, read: inputs.Reader):
        for d in read(paths):
            print(d.text, d.title, d.date, d.id)

    (tmp_path / "a.csv").write_text("a,b,c,d\nwords,Head,01/02/2024,007\n")
    options = "--text-column a --title-column b --date-column c --id-column d --date-order dmy"
    result = CliRunner().invoke(app, [str(tmp_path / "a.csv"), *options.split()])
    assert result.output == "words Head 2024-02-01 007\n"
