declare const SwaggerUIBundle: (options: object) => void;

export function mountApiDocs(root: HTMLElement): void {
  // Without a null validator, Swagger UI may send the schema's address to its makers.
  SwaggerUIBundle({ domNode: root, url: root.dataset.schema, validatorUrl: null, defaultModelsExpandDepth: 0 });
}
