// docs/api.md, by TypeDoc: each public module's exports, with their doc comments.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { sourcePath } from "../../simulator/engines/sources";
import { scratchFolder } from "../support/loopback";

export const REFERENCE_PATH = sourcePath("docs/api.md");

const text = (words) => [{ kind: "text", text: words }];

function whereToFind({ manifest }, names, node, onNode) {
  if (!manifest) return "What Node has besides.";
  const shared = names.filter((name) => onNode.includes(name));
  const list = shared.length === names.length ? "all of these" : shared.map((name) => `\`${name}\``).join(", ");
  return `Include \`${manifest}\`.${list && ` On Node, \`${node.specifier}\` has ${list}.`}`;
}

/** The Markdown theme, without the sections that repeat what a signature shows. */
async function conciseTheme() {
  const { MarkdownTheme } = await import("typedoc-plugin-markdown");
  return class extends MarkdownTheme {
    getRenderContext(page) {
      const context = super.getRenderContext(page);
      Object.assign(context.partials, { signatureReturns: () => "", inheritance: () => "" });
      return context;
    }
  };
}

/** `modules` ends with Node's entry point, so that a name which both hosts have is described under the chip's module. */
export async function referencePage(modules) {
  const { Application, Comment, ReflectionGroup, ReflectionKind } = await import("typedoc");
  const app = await Application.bootstrapWithPlugins({
    options: sourcePath("test/api/typedoc.json"),
    entryPoints: modules.map(({ file }) => file),
  });
  app.renderer.defineTheme("concise", await conciseTheme());
  const project = await app.convert();

  // TypeDoc gives each module a page. As groups of the project, they share one.
  const sections = modules.map(({ file }) =>
    project.children.find((it) => project.getSymbolIdFromReflection(it).fileName === file),
  );
  const namesIn = (section) => section.children.map(({ name }) => name);
  const onNode = namesIn(sections.at(-1));
  project.groups = sections.map((section, at) => {
    const group = new ReflectionGroup(`\`${modules[at].specifier}\``, project);
    group.description = text(whereToFind(modules[at], namesIn(section), modules.at(-1), onNode));
    group.children = section.groups.flatMap((it) => it.children).filter((it) => !it.kindOf(ReflectionKind.Reference));
    return group;
  });
  const { groups } = project;
  for (const section of sections) project.mergeReflections(section, project);
  project.groups = groups;
  project.comment = new Comment(text("`npm run api` makes this page from the source, with TypeDoc."));

  const path = scratchFolder();
  await app.outputs.writeOutput({ name: "markdown", path }, project);
  if (app.logger.hasErrors()) throw new Error("TypeDoc failed.");
  return readFileSync(join(path, "README.md"), "utf8");
}
