import click


@click.command()
@click.argument("name")
@click.argument("folder", metavar="DIR")
@click.option("--force", is_flag=True, help="Replace files that are there with other content.")
def export(name: str, folder: str, force: bool) -> None:
    """Write a bundled set's files, as its course hands them out.

    \b
    Example:
      mltrees export adult-split data
    """
    from mltrees.data.export import export as export_set

    for path in export_set(name, folder, force):
        click.echo(path)
