"""SAM's prompt encoder and mask decoder, rearranged to do the same sums with less work.

A click has about 8 tokens and a frame 4,096 cells, so every attention projection is applied to the tokens
instead of the cells. The cells stay in rows throughout, which turns the upscaling into matrix products.
A test holds this to the output of transformers.
"""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from inference.segmentation.embedding import GRID_SIDE

HEADS = 8
HEAD_WIDTH = 16


class Comparison(nn.Module):
    """Attention logits [head, token, cell] between projected tokens and unprojected cells."""

    def __init__(self, projection: nn.Linear, positions: Tensor) -> None:
        super().__init__()
        self.weight = nn.Buffer(projection.weight.unflatten(0, (HEADS, -1)) * HEAD_WIDTH**-0.5)
        self.positions = nn.Buffer(projection(positions).T.unflatten(0, (HEADS, -1)) * HEAD_WIDTH**-0.5)

    def forward(self, tokens: Tensor, cells: Tensor) -> Tensor:
        heads = _by_head(tokens)
        logits = functional.linear((heads @ self.weight).flatten(0, 1), cells)
        return logits.reshape(HEADS, -1, GRID_SIDE**2) + heads @ self.positions


class TokensReadCells(nn.Module):
    def __init__(self, attention: Any, positions: Tensor) -> None:
        super().__init__()
        self.query, self.mix = attention.q_proj, attention.o_proj
        self.compare = Comparison(attention.k_proj, positions)
        self.value_weight = nn.Buffer(attention.v_proj.weight.unflatten(0, (HEADS, -1)).mT.contiguous())
        self.value_bias = attention.v_proj.bias

    def forward(self, tokens: Tensor, cells: Tensor) -> Tensor:
        weights = self.compare(self.query(tokens), cells).softmax(2)
        values = (weights.flatten(0, 1) @ cells).unflatten(0, (HEADS, -1)) @ self.value_weight
        return self.mix(values.transpose(0, 1).flatten(1) + self.value_bias)


class CellsReadTokens(nn.Module):
    def __init__(self, attention: Any, positions: Tensor) -> None:
        super().__init__()
        self.key, self.value = attention.k_proj, attention.v_proj
        self.compare = Comparison(attention.q_proj, positions)
        self.mix_weight = nn.Buffer(attention.o_proj.weight.T.unflatten(0, (HEADS, -1)).contiguous())
        # Each head's weights add up to one, so the heads can carry the bias between them.
        self.mix_bias = nn.Buffer(attention.o_proj.bias / HEADS)

    def forward(self, keys: Tensor, values: Tensor, cells: Tensor) -> Tensor:
        weights = self.compare(self.key(keys), cells).softmax(1)
        mixed = _by_head(self.value(values)) @ self.mix_weight + self.mix_bias
        return weights.flatten(0, 1).T @ mixed.flatten(0, 1)


class Layer(nn.Module):
    def __init__(self, stock: Any, positions: Tensor) -> None:
        super().__init__()
        self.stock = stock
        self.read_cells = TokensReadCells(stock.cross_attn_token_to_image, positions)
        self.read_tokens = CellsReadTokens(stock.cross_attn_image_to_token, positions)

    def forward(self, tokens: Tensor, prompt: Tensor, cells: Tensor) -> tuple[Tensor, Tensor]:
        stock = self.stock
        if stock.skip_first_layer_pe:
            tokens = self._attend(tokens, tokens)
        else:
            tokens = tokens + self._attend(tokens + prompt, tokens)
        tokens = stock.layer_norm1(tokens)
        tokens = stock.layer_norm2(tokens + self.read_cells(tokens + prompt, cells))
        tokens = stock.layer_norm3(tokens + stock.mlp(tokens))
        return tokens, stock.layer_norm4(cells + self.read_tokens(tokens + prompt, tokens, cells))

    def _attend(self, keys: Tensor, values: Tensor) -> Tensor:
        own = self.stock.self_attn
        logits = _by_head(own.q_proj(keys)) @ _by_head(own.k_proj(keys)).transpose(1, 2) * own.scaling
        return own.o_proj((logits.softmax(2) @ _by_head(own.v_proj(values))).transpose(0, 1).flatten(1))


class Upscaling(nn.Module):
    """A transposed 2x2 convolution on rows: each cell becomes four."""

    def __init__(self, convolution: Any) -> None:
        super().__init__()
        self.channels = convolution.out_channels
        self.weight = nn.Buffer(convolution.weight.permute(2, 3, 1, 0).flatten(0, 2).contiguous())
        self.bias = nn.Buffer(convolution.bias.repeat(4))

    def forward(self, cells: Tensor) -> Tensor:
        return functional.linear(cells, self.weight, self.bias).reshape(-1, self.channels)


class Network(nn.Module):
    def __init__(self, sam: Any) -> None:
        super().__init__()
        self.prompts, self.stock = sam.prompt_encoder, sam.mask_decoder
        positions = sam.get_image_wide_positional_embeddings()[0].flatten(1).T
        self.layers = nn.ModuleList(Layer(layer, positions) for layer in self.stock.transformer.layers)
        self.read_cells = TokensReadCells(self.stock.transformer.final_attn_token_to_image, positions)
        self.upscale1, self.upscale2 = (
            Upscaling(self.stock.upscale_conv1),
            Upscaling(self.stock.upscale_conv2),
        )

    def forward(
        self, coarse: Tensor, middle: Tensor, fine: Tensor, waves: Tensor, roles: Tensor
    ) -> tuple[Tensor, Tensor]:
        """Four masks' logits, in the order of the fine cells, and the IoU that SAM expects of each."""
        stock = self.stock
        outputs = [stock.obj_score_token.weight, stock.iou_token.weight, stock.mask_tokens.weight]
        tokens = prompt = torch.cat([*outputs, self._embed_places(waves, roles)])
        cells = coarse.float() + self.prompts.no_mask_embed.weight
        for layer in self.layers:
            tokens, cells = layer(tokens, prompt, cells)
        tokens = stock.transformer.layer_norm_final_attn(tokens + self.read_cells(tokens + prompt, cells))

        norm = stock.upscale_layer_norm
        cells = self.upscale1(cells) + middle.float()
        cells = functional.gelu(
            functional.layer_norm(cells, norm.weight.shape, norm.weight, norm.bias, norm.eps)
        )
        cells = functional.gelu(self.upscale2(cells) + fine.float())
        filters = torch.cat(
            [mlp(tokens[2 + n : 3 + n]) for n, mlp in enumerate(stock.output_hypernetworks_mlps)]
        )
        return functional.linear(filters, cells), stock.iou_prediction_head(tokens[1:2])[0]

    def _embed_places(self, waves: Tensor, roles: Tensor) -> Tensor:
        """The last token is SAM's padding."""
        placed = waves + self.prompts.point_embed(roles)
        return torch.cat([placed, self.prompts.not_a_point_embed.weight])


def _by_head(tokens: Tensor) -> Tensor:
    return tokens.unflatten(1, (HEADS, -1)).transpose(0, 1)
