-- Turns each code block of the class .seedbook into a live cell.
local function escape(text)
  return (text:gsub('[&<"]', { ["&"] = "&amp;", ["<"] = "&lt;", ['"'] = "&quot;" }))
end

function CodeBlock(block)
  if not (block.classes:includes("seedbook") and quarto.doc.is_format("html:js")) then
    return nil
  end
  local tag = "<seedbook-cell"
  for name, value in pairs(block.attributes) do
    tag = tag .. " " .. name .. '="' .. escape(value) .. '"'
  end
  return pandoc.RawBlock("html", tag .. "><pre>" .. escape(block.text) .. "</pre></seedbook-cell>")
end

function Meta(meta)
  local address = escape(pandoc.utils.stringify(meta.seedbook))
  quarto.doc.include_text("in-header", '<script src="' .. address .. '"></script>')
end
